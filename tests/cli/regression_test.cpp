// `verify` and `compare`.

#include <gmock/gmock.h>

#include <cmath>

#include "io/files/text.hpp"
#include "io/files/vtk_files.hpp"
#include "tests/support/program.hpp"
#include "tests/support/schedules.hpp"

namespace curlwave::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

class CommittedReferences : public ScheduleTest {};

TEST_P(CommittedReferences, Match) {
  for (const char* precision : {"single", "double"}) {
    const Finished finished =
        Process(".", {{"verify", "tests/regression", "--precision", precision, "--backend",
                       GetParam().backend == Backend::kCpu ? "cpu" : "cuda", "--schedule",
                       GetParam().kind == ScheduleKind::kSplit ? "split" : "blocked"}})
            .wait();
    EXPECT_EQ(finished.code, 0) << finished.output;
  }
}

CURLWAVE_ON_EVERY_SCHEDULE(CommittedReferences);

class Verify : public ProgramTest {
 protected:
  static constexpr const char* kFrame = "s.reference/mid/mid_00004.vti";

  void SetUp() override {
    put("s.yaml", kSmallScene);
    ASSERT_TRUE(gives("verify s.yaml --update", 0, {"recorded s.reference"}));
  }

  /// Changes E in the reference's last frame, of which the first version is kept as before.vti.
  void tamper(const std::function<void(std::vector<double>&)>& change) const {
    fs::copy_file(at(kFrame), at("before.vti"), fs::copy_options::skip_existing);
    io::Image image = io::read_image(at("before.vti"));
    change(std::get<std::vector<double>>(image.arrays[0].values));
    io::write_image(at(kFrame), image);
  }
};

TEST_F(Verify, PassesItsOwnReference) {
  EXPECT_TRUE(gives("verify . --repeat 3", 0,
                    {"3 runs gave the same bits", "identical", "1 passed, 0 failed"}));
}

TEST_F(Verify, FailsAFlippedSign) {
  tamper([](std::vector<double>& e) {
    for (std::size_t i = 1; i < e.size(); i += 3) e[i] = -e[i];
  });
  EXPECT_TRUE(gives("verify s.yaml", 4, {"FAIL s.yaml", "Ey in mid.pvd"}));
}

TEST_F(Verify, FailsAShiftOfOneCell) {
  tamper([](std::vector<double>& e) { std::rotate(e.begin(), e.begin() + 3, e.end()); });
  EXPECT_TRUE(gives("verify s.yaml", 4, {"mid.pvd"}));
}

TEST_F(Verify, FailsANanAndSaysWhere) {
  tamper([](std::vector<double>& e) { e[3 * (25 * 2 + 4) + 2] = NAN; });
  EXPECT_TRUE(gives("verify s.yaml --set verify.tolerance=1e9", 4,
                    {"Ez in mid.pvd at [-0.4, -0.42, 0.05]", "fs", "nan"}));
  EXPECT_TRUE(gives(std::string("compare ") + kFrame + " " + kFrame, 4));
}

TEST_F(Verify, ScalesTheToleranceWithThePeak) {
  for (const std::string amplitude : {"1e-20", "1e9"}) {
    ASSERT_TRUE(gives("verify s.yaml --update --set sources.0.amplitude=" + amplitude, 0));
    EXPECT_TRUE(gives("verify s.yaml --set sources.0.amplitude=1.000003" + amplitude.substr(1), 0));
    EXPECT_TRUE(gives("verify s.yaml --set sources.0.amplitude=1.00003" + amplitude.substr(1), 4));
  }
}

TEST_F(Verify, FailsWhateverIsMissingOrMoved) {
  EXPECT_TRUE(gives("verify s.yaml --set monitors.0=", 4, {"tip.csv is missing"}));
  EXPECT_TRUE(gives("verify s.yaml --set monitors=", 4, {"no monitor"}));
  EXPECT_TRUE(gives("verify s.yaml --set run.steps=199", 4));
  EXPECT_TRUE(gives("verify s.yaml --set monitors.1.at=0.06", 4, {"points from"}));
  EXPECT_TRUE(
      gives("verify s.yaml --set verify.reference=elsewhere", 4, {"no reference in elsewhere"}));
  EXPECT_TRUE(gives("verify s.reference", 4, {"no scene"}));
  fs::resize_file(at(kFrame), fs::file_size(at(kFrame)) / 2);
  EXPECT_TRUE(gives("verify s.yaml", 4, {"mid_00004.vti", "damaged"}));
}

TEST_F(Verify, KeepsTheReferenceWhenAnUpdateFails) {
  const auto before = contents_of("s.reference");
  EXPECT_TRUE(
      gives("verify s.yaml --update --set materials.glass.allow_gain=true --set "
            "materials.glass.conductivity=-2e5",
            3));
  EXPECT_EQ(contents_of("s.reference"), before);
}

TEST_F(Verify, ReportsEachSceneInJunit) {
  put("more/<b>&.yaml", "domain: {sizes: 1}");
  EXPECT_TRUE(gives("verify . --junit reports/all.xml", 2, {"1 passed, 1 failed"}));
  EXPECT_THAT(text_of("reports/all.xml"),
              AllOf(HasSubstr("tests=\"2\" failures=\"1\""), HasSubstr("&lt;b&gt;&amp;.yaml"),
                    HasSubstr("<failure message=")));
}

TEST_F(Verify, RefusesAReferenceOfALaterFormat) {
  put("s.reference/curlwave.json",
      io::replaced(text_of("s.reference/curlwave.json"), "\"format\": 1", "\"format\": 2"));
  EXPECT_TRUE(gives("verify s.yaml", 2, {"format 2", "newer"}));
}

using Compare = Verify;

TEST_F(Compare, GivesNormsTheWorstPointAndTheDifference) {
  tamper([](std::vector<double>& e) { e[3 * 26] += 1e16; });
  const std::string compare = std::string("compare ") + kFrame + " before.vti";
  EXPECT_TRUE(gives(compare + " --diff d.vti", 4,
                    {"relative L2", "Ex in mid_00004.vti at [-0.55, -0.46, 0.05]"}));
  const auto difference =
      std::get<std::vector<double>>(io::read_image(at("d.vti")).arrays.at(1).values);
  EXPECT_NEAR(difference[std::size_t{3} * 26], 1e16, 1e3);
  EXPECT_EQ(std::count(difference.begin(), difference.end(), 0.0), difference.size() - 1);
  EXPECT_TRUE(gives(compare + " --tolerance 1", 0));
  EXPECT_TRUE(gives(compare + " --diff before.vti", 2, {"exists"}));
}

TEST_F(Compare, GivesTheSameForPiecesAsForWholeImages) {
  const Lattice lattice{{3, 2, 7}, {0.5, 0, -1}, {1, 1, 0.25}};
  const auto write = [&](const std::string& name, double spike, const std::vector<Range>& parts) {
    std::vector<double> values(lattice.count(), 2);
    values[3 * 2 * 3 + 4] += spike;  // on a plane that two pieces share
    values.back() += spike / 2;
    const io::Image whole{lattice, {{"Ez", 1, values}}};
    io::write_image(at(name + ".vti"), whole);
    std::vector<io::ImagePiece> pieces;
    for (const Range planes : parts) {
      pieces.push_back({planes, name + std::to_string(planes.begin) + ".vti"});
      const auto plane = [&](std::ptrdiff_t z) { return values.begin() + 6 * z; };
      io::write_image(
          at(pieces.back().file),
          {lattice, {{"Ez", 1, std::vector(plane(planes.begin), plane(planes.end))}}, planes});
    }
    io::write_piece_list(at(name + ".pvti"), whole, pieces);
  };
  write("a", 0, {{0, 4}, {3, 7}});
  write("b", 3, {{0, 4}, {3, 7}});
  write("c", 3, {{0, 3}, {2, 7}});
  const auto report = [&](const std::string& command) {
    return io::replaced(io::replaced(curlwave(command).output, ".pvti", ".vti"), " ", "");
  };
  const std::string expected = report("compare a.vti b.vti");
  EXPECT_THAT(expected, HasSubstr("[1.5,1,-0.25]"));
  EXPECT_EQ(report("compare a.pvti b.pvti"), expected);
  EXPECT_EQ(report("compare a.pvti c.pvti"), expected);
  fs::resize_file(at("b3.vti"), 200);
  EXPECT_TRUE(gives("compare a.pvti b.pvti", 2, {"b3.vti", "damaged"}));
}

TEST_F(Compare, TakesFoldersAndRefusesOtherThings) {
  ASSERT_TRUE(gives("run s.yaml -o a --precision double", 0));
  EXPECT_TRUE(gives("compare a s.reference", 0, {"tip.csv", "mid.pvd"}));
  EXPECT_TRUE(gives("compare a s.reference --tolerance 0", 4));
  EXPECT_TRUE(gives("compare a absent", 2, {"absent"}));
  EXPECT_TRUE(gives("compare a s.yaml", 2));
}

}  // namespace
}  // namespace curlwave::testing
