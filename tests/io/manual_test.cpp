// The manual, the examples and the JSON Schema, against the parser.

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "io/files/text.hpp"
#include "io/scene/scene_file.hpp"
#include "io/yaml/tree_edit.hpp"
#include "tests/support/program.hpp"

namespace curlwave::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::Not;
using Words = std::set<std::string>;

std::vector<fs::path> files_below(const fs::path& folder, const std::string& extension) {
  std::vector<fs::path> files;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.path().extension() == extension) files.push_back(entry.path());
  }
  return files;
}

std::vector<fs::path> manual_pages() {
  std::vector<fs::path> pages = files_below("docs", ".md");
  pages.emplace_back("README.md");
  return pages;
}

/// Each piece of the text that lies between `open` and the next `close`.
std::vector<std::string> between(const std::string& text, const std::string& open,
                                 const std::string& close) {
  std::vector<std::string> pieces;
  for (auto at = text.find(open); at != std::string::npos; at = text.find(open, at)) {
    at += open.size();
    pieces.push_back(text.substr(at, text.find(close, at) - at));
  }
  return pieces;
}

std::string complaints_about(const std::string& scene) {
  try {
    return io::parse_scene(scene, "s.yaml").warnings_in_full;
  } catch (const InputError& error) {
    return error.what();
  }
}

class Manual : public ProgramTest {};

TEST_F(Manual, EveryExampleIsCheckedWithoutWarnings) {
  const std::vector<fs::path> examples = files_below("configs", ".yaml");
  EXPECT_GE(examples.size(), 20);
  for (const fs::path& path : examples) {
    const Finished finished = curlwave({{"check", fs::absolute(path), "--backend", "cpu"}});
    EXPECT_EQ(finished.code, 0) << finished.output;
    if (path.parent_path() != "configs") continue;  // validation scenes are coarse on purpose
    EXPECT_THAT(finished.output, Not(ContainsRegex(": warning: ")));
  }
}

TEST_F(Manual, ScenesAreCheckedWithoutWarningsAndExcerptsAreWellSpelt) {
  int scenes = 0;
  for (const fs::path& page : manual_pages()) {
    for (const std::string& text :
         between(io::read_file(page, io::kMostSceneBytes), "```yaml\n", "```")) {
      SCOPED_TRACE(page.string() + ":\n" + text);
      if (text.find("length_unit:") == std::string::npos) {
        EXPECT_THAT(complaints_about(text),
                    Not(ContainsRegex("unknown (key|value)|is not a|YAML")));
        continue;
      }
      put("s.yaml", text);
      const Finished finished = curlwave("check s.yaml --backend cpu");
      EXPECT_EQ(finished.code, 0) << finished.output;
      EXPECT_THAT(finished.output, Not(ContainsRegex(": warning: ")));
      ++scenes;
    }
  }
  EXPECT_GE(scenes, 2);
}

/// Compares the schema with what the parser says of a word that it does not know, at every place.
class Schema : public ::testing::Test {
 protected:
  using Json = nlohmann::json;
  using Place = Json::json_pointer;

  /// Follows references to their end, or until one has the `wanted` keyword.
  const Json& resolved(const Json& schema, const std::string& wanted = "") const {
    if (!schema.contains("$ref") || schema.contains(wanted)) return schema;
    return resolved(root_.at(Place(schema["$ref"].get<std::string>().substr(1))), wanted);
  }

  /// The forms that a value may take, with references followed.
  std::vector<const Json*> forms_of(const Json& schema) const {
    const Json& own = resolved(schema);
    const char* const choice = own.contains("oneOf") ? "oneOf" : "anyOf";
    if (!own.contains(choice)) return {&own};
    std::vector<const Json*> forms;
    for (const Json& each : own[choice]) {
      std::ranges::copy(forms_of(each), std::back_inserter(forms));
    }
    return forms;
  }

  static std::string complaints_with(Json scene, const Place& place, const Json& value) {
    scene[place] = value;
    return complaints_about(scene.dump());
  }

  /// The words that the parser offers in place of an unknown "key" or "value".
  static Words offered(const std::string& complaints, const std::string& what) {
    const auto at = complaints.find("unknown " + what + " '" + kNonsense);
    if (at == std::string::npos) return {};
    const auto remedy = between(complaints.substr(at), "^ ", "\n").at(0);
    const auto words = between(io::replaced(remedy, "use one of:", ",") + ",", ", ", ",");
    return {words.begin(), words.end()};
  }

  /// The key that tells a map's kind, as `type` does.
  static std::string kind_key(const Json& form) {
    for (const char* key : {"type", "shape"}) {
      if (form.contains(Place("/properties") / key)) return key;
    }
    return "";
  }

  void compare_value(const Json& schema, const Json& scene, const Place& place) {
    SCOPED_TRACE(place.to_string());
    Words words;
    Words kinds;
    std::string key;
    bool may_be_map = false;
    for (const Json* form : forms_of(schema)) {
      may_be_map = may_be_map || form->value("type", Json()) == "object";
      if (form->contains("enum")) words = (*form)["enum"];
      if (form->contains("items")) {
        Json with_list = scene;
        with_list[place] = std::vector<Json>(form->value("minItems", 1), 1);
        compare_value((*form)["items"], with_list, place / 0);
      } else if (form->contains("properties")) {
        Json map = Json::object();
        if (key = kind_key(*form); !key.empty()) {
          kinds.insert(map[key] = (*form)["properties"][key]["const"]);
        }
        compare_map(*form, scene, place, map);
      } else if (form->contains("additionalProperties")) {
        compare_value((*form)["additionalProperties"], scene, place / "own");
      }
    }
    if (!kinds.empty()) {
      EXPECT_EQ(kinds, offered(complaints_with(scene, place, {{key, kNonsense}}), "value"));
    }
    if (may_be_map) return;
    EXPECT_EQ(Words{}, offered(complaints_with(scene, place, {{kNonsense, 1}}), "key"));
    const Json type = resolved(schema).value("type", Json());
    if (type == "array" || type == "boolean") return;  // the parser also takes yes and on
    EXPECT_EQ(words, offered(complaints_with(scene, place, kNonsense), "value"));
  }

  void compare_map(const Json& form, Json scene, const Place& place, const Json& map) {
    SCOPED_TRACE(map.dump());
    scene[place] = map;
    Words listed;
    Words known = offered(complaints_with(scene, place / kNonsense, 1), "key");
    for (const auto& [key, value] : form["properties"].items()) {
      EXPECT_TRUE(resolved(value, "description").contains("description")) << key;
      listed.insert(key);
      if (map.contains(key)) continue;
      compare_value(value, scene, place / key);
      Json with_key = scene;  // some keys are read only beside another
      with_key[place / key] = 1;
      known.merge(offered(complaints_with(with_key, place / kNonsense, 1), "key"));
    }
    EXPECT_EQ(listed, known);

    const std::string path = io::replaced(place.to_string(), "/", ".").erase(0, 1);
    const auto found = between(complaints_about(scene.dump()),
                               "error: " + path + (path.empty() ? "" : ": ") + "the key '", "'");
    Words missing(found.begin(), found.end());
    Words required = form.value("required", Words{});
    for (const auto& [key, value] : map.items()) required.erase(key);
    // Another key may stand in for these.
    missing.erase("frequency");
    if (map.value("type", "") == "plane_wave") missing.erase("size");
    if (map.value("type", "") == "slice") missing.erase("normal");
    EXPECT_EQ(required, missing);
    ++maps_;
  }

  void compare_defaults(const Json& schema, const io::Node& node) {
    const Json& stated = resolved(schema, "default");
    if (node.origin == io::Node::Origin::kDefault && stated.contains("default")) {
      const auto plain = [](const std::string& text) {
        return io::replaced(io::replaced(text, "\"", ""), " ", "");
      };
      EXPECT_EQ(plain(stated["default"].dump()), plain(io::to_one_line(node))) << node.key;
      ++defaults_;
    }
    for (const Json* form : forms_of(schema)) {
      const std::string key = kind_key(*form);
      if (!key.empty() && (*form)["properties"][key]["const"] != node.child(key)->text) continue;
      for (const io::Node& child : node.children) {
        if (form->contains("items") && node.kind == io::Node::Kind::kList) {
          compare_defaults((*form)["items"], child);
        } else if (form->contains("properties") && node.kind == io::Node::Kind::kMap) {
          compare_defaults((*form)["properties"].at(child.key), child);
        } else if (form->value("additionalProperties", Json()).is_object()) {
          compare_defaults((*form)["additionalProperties"], child);
        }
      }
    }
  }

  static constexpr const char* kNonsense = "qqqqqqqq";
  const Json root_ = Json::parse(io::read_file("schema/scene.schema.json", io::kMostSceneBytes));
  int maps_ = 0;
  int defaults_ = 0;
};

TEST_F(Schema, HasTheParsersKeysWordsAndRequiredKeys) {
  compare_value(root_, Json::object(), Place());
  EXPECT_GT(maps_, 50);
}

TEST_F(Schema, HasTheParsersDefaults) {
  for (const fs::path& path : files_below("configs", ".yaml")) {
    SCOPED_TRACE(path);
    compare_defaults(root_, io::load_scene(path).tree);
  }
  EXPECT_GT(defaults_, 300);
}

}  // namespace
}  // namespace curlwave::testing
