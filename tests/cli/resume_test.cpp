// Checkpoints, signals and sudden death.

#include <gmock/gmock.h>

#include <csignal>
#include <nlohmann/json.hpp>
#include <random>
#include <thread>

#include "io/files/text.hpp"
#include "io/files/vtk_files.hpp"
#include "solver/base/stopwatch.hpp"
#include "tests/support/program.hpp"
#include "tests/support/schedules.hpp"

namespace curlwave::testing {
namespace {

class Resume : public ProgramTest {
 protected:
  void SetUp() override { put("s.yaml", kSmallScene); }

  void expect_same_results(const std::string& a, const std::string& b) const {
    EXPECT_EQ(contents_of(a), contents_of(b));
    for (const char* key : {"status", "steps", "field_hash", "final_energy_ratio", "files"}) {
      EXPECT_EQ(summary_of(a)[key], summary_of(b)[key]) << key;
    }
  }

  /// A run of 77 steps with one set of options, extended to 200 with another.
  void expect_extension(const std::string& first, const std::string& second) const {
    ASSERT_TRUE(gives("run s.yaml -o whole --overwrite " + first, 0));
    ASSERT_TRUE(
        gives("run s.yaml -o parts --overwrite --set run.steps=77 --set run.keep_checkpoint=true " +
                  first,
              0));
    ASSERT_TRUE(gives("run s.yaml -o parts --resume " + second, 0, {"resuming from step 77"}));
    expect_same_results("whole", "parts");
  }
};

TEST_F(Resume, ExtendsAFinishedRunOnAnotherSchedule) {
  expect_extension("--backend cpu --schedule split", "--backend cpu --schedule blocked");
  expect_extension("--backend cpu --precision double",
                   "--backend cpu --precision double --schedule split --threads 1");
}

constexpr const char* kSceneWithSideState = "tests/regression/plated_grating.yaml";

TEST_F(Resume, KeepsPolesWavesAndSpectra) {
  put("s.yaml",
      io::replaced(io::read_file(kSceneWithSideState, 10'000), "steps: 600", "steps: 200"));
  expect_extension("--backend cpu --schedule split", "--backend cpu --schedule blocked");
}

class ResumeWithGpu : public Resume {
  void SetUp() override {
    Resume::SetUp();
    skip_without_gpu();
  }
};

TEST_F(ResumeWithGpu, MovesBetweenBackEnds) {
  expect_extension("--backend cpu", "--backend cuda");
  expect_extension("--backend cuda", "--backend cpu");
  expect_extension("--backend cuda --schedule split --precision double",
                   "--backend cuda --precision double");
}

TEST_F(ResumeWithGpu, MovesPolesWavesAndSpectra) {
  put("s.yaml",
      io::replaced(io::read_file(kSceneWithSideState, 10'000), "steps: 600", "steps: 200"));
  expect_extension("--backend cpu", "--backend cuda --schedule blocked");
  expect_extension("--backend cuda --schedule blocked", "--backend cpu");
}

TEST_F(Resume, FollowsASignal) {
  for (const int signal : {SIGINT, SIGTERM}) {
    // It cannot finish before the signal comes; the resumed run is then told when to.
    Process run(folder(), command("run s.yaml -o parts --overwrite --set run.steps=1000000"));
    wait_for_file("parts/mid/mid_00002.vti");
    run.signal(signal);
    const Finished finished = run.wait();
    ASSERT_EQ(finished.code, 128 + signal) << finished.output;
    EXPECT_EQ(summary_of("parts")["status"], "interrupted");
    const std::string length =
        " --set run.steps=" + std::to_string(summary_of("parts")["steps"].get<int>() + 130);
    ASSERT_TRUE(gives("run s.yaml -o parts --resume" + length, 0, {"resuming from step"}));
    ASSERT_TRUE(gives("run s.yaml -o whole --overwrite" + length, 0));
    expect_same_results("whole", "parts");
    fs::remove_all(at("parts"));
  }
}

TEST_F(Resume, StopsAtTheSameStepOfDecay) {
  const std::string decay = " --set run.steps= --set run.decay=1e-2";
  ASSERT_TRUE(gives("run s.yaml -o whole" + decay, 0, {"decayed"}));
  ASSERT_TRUE(gives("run s.yaml -o parts --set run.steps=311 --set run.keep_checkpoint=true", 0));
  ASSERT_TRUE(gives("run s.yaml -o parts --resume" + decay, 0, {"resuming from step 311"}));
  expect_same_results("whole", "parts");
  EXPECT_TRUE(gives("run s.yaml -o parts --resume" + decay, 0, {"already finished"}));
}

TEST_F(Resume, SurvivesBeingKilledAtFiftyMoments) {
  const std::string run =
      "run s.yaml --backend cpu --threads 1 --set run.steps=600 --set run.checkpoint_every=5ms "
      "--set monitors.1.every=20steps -o ";
  const Stopwatch stopwatch;
  ASSERT_TRUE(gives(run + "whole", 0));
  const double length = stopwatch.seconds();
  std::mt19937 engine(3);
  int resumed_from_checkpoint = 0;
  for (int trial = 0; trial < 50; ++trial) {
    SCOPED_TRACE(trial);
    fs::remove_all(at("parts"));
    {
      const Process doomed(folder(), command(run + "parts"));
      std::this_thread::sleep_for(
          std::chrono::duration<double>(length * static_cast<double>(engine() % 1000) / 1000));
    }
    if (fs::exists(at("parts/mid.pvd"))) {
      for (const auto& frame : io::read_series(at("parts/mid.pvd")))
        ASSERT_NO_THROW(io::read_image(at("parts/" + frame.file)));
    }
    resumed_from_checkpoint += fs::exists(at("parts/checkpoint.h5")) ? 1 : 0;
    ASSERT_TRUE(gives(run + "parts --resume", 0));
    expect_same_results("whole", "parts");
  }
  EXPECT_GT(resumed_from_checkpoint, 0);
}

TEST_F(Resume, RefusesWhatDoesNotBelongAndChangesNothing) {
  ASSERT_TRUE(gives("run s.yaml -o a --set run.steps=120 --set run.keep_checkpoint=true", 0));
  const auto before = contents_of("a");
  EXPECT_TRUE(gives("run s.yaml -o a --resume --set objects.0.radius=0.31", 2,
                    {"a/checkpoint.h5", "another scene", "objects.0.radius"}));
  EXPECT_TRUE(gives("run s.yaml -o a --resume --precision double", 2,
                    {"a/checkpoint.h5", "--precision single"}));
  EXPECT_TRUE(gives("run s.yaml -o a --resume --set run.steps=50", 2, {"120 steps"}));
  EXPECT_EQ(contents_of("a"), before);
  EXPECT_TRUE(gives("run s.yaml -o . --resume", 2, {"no run to resume"}));
  fs::resize_file(at("a/tip.csv"), 500);
  EXPECT_TRUE(gives("run s.yaml -o a --resume", 2, {"a/tip.csv", "shorter than the checkpoint"}));
}

TEST_F(Resume, RefusesADamagedCheckpoint) {
  ASSERT_TRUE(gives("run s.yaml -o a --set run.steps=120 --set run.keep_checkpoint=true", 0));
  const std::string sound = text_of("a/checkpoint.h5");
  std::vector<std::string> damaged{"", sound.substr(0, sound.size() / 2)};
  for (const std::size_t place :
       {std::size_t{20}, sound.find("radius"), sound.find("peak_energy") + 50, sound.size() / 2,
        sound.size() * 9 / 10}) {
    damaged.push_back(sound);
    damaged.back().at(place) ^= 4;
  }
  for (const std::string& bytes : damaged) {
    put("a/checkpoint.h5", bytes);
    const auto before = contents_of("a");
    EXPECT_TRUE(gives("run s.yaml -o a --resume", 2, {"a/checkpoint.h5 is damaged"}));
    EXPECT_EQ(contents_of("a"), before);
  }
}

// These were written by the first version to have the format, and must never be recorded again.
TEST_F(Resume, OpensStoredCheckpointsOfFormatOne) {
  for (const auto& [stored, step] :
       {std::pair("checkpoint-1", "20"), {"checkpoint-1-poles", "50"}}) {
    SCOPED_TRACE(stored);
    fs::remove_all(at("parts"));
    fs::copy(fs::path("tests/formats") / stored, at("parts"), fs::copy_options::recursive);
    put("s.yaml", text_of("parts/scene.yaml"));
    const std::string longer = " --set run.steps=80 --set run.keep_checkpoint=false";
    ASSERT_TRUE(gives("run s.yaml -o parts --resume" + longer, 0,
                      {std::string("resuming from step ") + step}));
    ASSERT_TRUE(gives("run s.yaml -o whole --overwrite" + longer, 0));
    EXPECT_TRUE(gives("compare parts whole", 0));
  }
}

}  // namespace
}  // namespace curlwave::testing
