#include "io/yaml/tree.hpp"

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <sstream>
#include <unordered_map>
#include <utility>

#include "io/files/text.hpp"

namespace curlwave::io {
namespace {

struct Refusal {
  Location where;
  std::string cause;
  std::string remedy;
};

Location location_of(const YAML::Mark& mark) {
  return {std::max(mark.line, 0) + 1, std::max(mark.column, 0) + 1};
}

Refusal too_deep(Location where) {
  return {where, fmt::format("values are nested deeper than the limit of {}", kDeepestNesting),
          "look for a bracket that is not closed"};
}

Refusal too_many(Location where) {
  return {
      where,
      fmt::format("with its aliases expanded the scene passes the limit of {} values", kMostValues),
      "use fewer objects or aliases"};
}

/// Looks for what the parser would report obscurely, or only after holding the whole file's tokens.
void screen(const std::string& text) {
  constexpr int kSurelyTooDeep = 10000;  // comments may hold stray brackets
  Location at;
  std::optional<Location> tab;
  bool in_indent = true;
  int depth = 0;
  std::size_t separators = 0;
  for (const char c : text) {
    if (in_indent && c == '\t' && !tab) tab = at;
    if (in_indent && c != '\t' && c != ' ') {
      if (tab && c != '\n' && c != '\r' && c != '#') {
        throw Refusal{*tab, "this line is indented with a tab, whose width YAML does not define",
                      "indent with spaces"};
      }
      in_indent = false;
    }
    if (c == '[' || c == '{') ++depth;
    if ((c == ']' || c == '}') && depth > 0) --depth;
    if (depth > kSurelyTooDeep) throw too_deep(at);
    if ((c == ',' || c == '[' || c == '{') && ++separators > kMostValues) throw too_many(at);
    at = c == '\n' ? Location{at.line + 1, 1} : Location{at.line, at.column + 1};
    if (c == '\n') {
      in_indent = true;
      tab.reset();
    }
  }
}

/// The document as the parser reads it. An alias is a second reference to an item, so the size
/// that it expands to is known before any of that is allocated.
class Outline final : public YAML::EventHandler {
 public:
  struct Item {
    Node::Kind kind;
    Location where;
    std::string text;
    std::vector<std::size_t> children;
    std::size_t weight = 1;
    int depth = 1;
  };

  std::vector<Item> items;

  void OnDocumentStart(const YAML::Mark&) override {}
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    open(Node::Kind::kNull, mark, anchor);
    close();
  }
  void OnScalar(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                const std::string& value) override {
    constexpr std::size_t kBytesOfAValue = 64;
    open(Node::Kind::kScalar, mark, anchor);
    items.back().text = value;
    items.back().weight += value.size() / kBytesOfAValue;
    close();
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const std::size_t target = anchors_.at(anchor);
    if (std::find(open_.begin(), open_.end(), target) != open_.end()) {
      throw Refusal{location_of(mark), "an alias refers to the value that holds it", "remove it"};
    }
    count(items[target].weight, location_of(mark));
    if (std::ssize(open_) + items[target].depth > kDeepestNesting)
      throw too_deep(location_of(mark));
    attach(target);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value) override {
    open(Node::Kind::kList, mark, anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value) override {
    open(Node::Kind::kMap, mark, anchor);
  }
  void OnMapEnd() override { close(); }

 private:
  void count(std::size_t values, Location where) {
    total_ += values;
    if (total_ > kMostValues) throw too_many(where);
  }

  void open(Node::Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor) {
    count(1, location_of(mark));
    if (std::ssize(open_) == kDeepestNesting) throw too_deep(location_of(mark));
    if (anchor != YAML::NullAnchor) anchors_[anchor] = items.size();
    open_.push_back(items.size());
    items.push_back({kind, location_of(mark)});
  }

  void close() {
    const std::size_t item = open_.back();
    open_.pop_back();
    if (!open_.empty()) attach(item);
  }

  void attach(std::size_t child) {
    Item& parent = items[open_.back()];
    parent.children.push_back(child);
    parent.weight += items[child].weight;
    parent.depth = std::max(parent.depth, items[child].depth + 1);
  }

  std::vector<std::size_t> open_;
  std::unordered_map<YAML::anchor_t, std::size_t> anchors_;
  std::size_t total_ = 0;
};

class TreeBuilder {
 public:
  TreeBuilder(const Outline& outline, std::vector<Diagnostic>& diagnostics)
      : items_(outline.items), diagnostics_(diagnostics) {}

  Node build(std::size_t index, const std::string& path) {
    const Outline::Item& item = items_[index];
    Node node{.kind = item.kind, .where = item.where, .key_where = item.where, .text = item.text};
    if (!is_utf8(item.text)) {
      throw Refusal{item.where, "this text is not UTF-8", "save the file as UTF-8"};
    }
    if (item.kind == Node::Kind::kMap) {
      build_map(item, path, node);
    } else {
      for (const std::size_t child : item.children) {
        node.children.push_back(
            build(child, joined_path(path, std::to_string(node.children.size()))));
      }
    }
    return node;
  }

 private:
  void build_map(const Outline::Item& item, const std::string& path, Node& map) {
    std::unordered_map<std::string, Location> seen;
    std::list<Node> merged;
    for (std::size_t i = 0; i + 1 < item.children.size(); i += 2) {
      const Node key = build(item.children[i], path);
      if (key.kind != Node::Kind::kScalar) {
        throw Refusal{key.where, "a key must be a word",
                      "look for a stray comma, colon or bracket"};
      }
      const std::string key_path = joined_path(path, key.text.substr(0, 120));
      Node value = build(item.children[i + 1], key_path);
      value.key = key.text;
      value.key_where = key.where;
      if (value.kind == Node::Kind::kNull) value.where = key.where;
      if (key.text == "<<") {
        collect_merged(std::move(value), merged);
      } else if (const auto [first, is_new] = seen.emplace(lower_case(key.text), key.where);
                 is_new) {
        map.children.push_back(std::move(value));
      } else {
        diagnostics_.push_back(
            {true, key.where, key_path, "the key is repeated",
             fmt::format("it is also on line {}: keep one", first->second.line)});
      }
    }
    for (Node& entry : merged) {
      if (seen.emplace(lower_case(entry.key), entry.where).second) {
        map.children.push_back(std::move(entry));
      }
    }
  }

  static void collect_merged(Node source, std::list<Node>& merged) {
    if (source.kind == Node::Kind::kMap) {
      merged.splice(merged.end(), source.children);
    } else if (source.kind == Node::Kind::kList) {
      for (Node& each : source.children) collect_merged(std::move(each), merged);
    } else {
      throw Refusal{source.where, "only keys and values can be merged", "write <<: *anchor"};
    }
  }

  const std::vector<Outline::Item>& items_;
  std::vector<Diagnostic>& diagnostics_;
};

Node parse(const std::string& text, std::vector<Diagnostic>& diagnostics) {
  screen(text);
  std::istringstream in(text);
  YAML::Parser parser(in);
  Outline outline;
  if (!parser.HandleNextDocument(outline)) return {};
  Outline next;
  if (parser.HandleNextDocument(next) && next.items.front().kind != Node::Kind::kNull) {
    throw Refusal{next.items.front().where, "a second document starts here",
                  "keep one scene in a file"};
  }
  return TreeBuilder(outline, diagnostics).build(0, "");
}

}  // namespace

const Node* Node::child(std::string_view name) const {
  const std::string wanted = lower_case(name);
  std::size_t index = 0;
  for (const Node& each : children) {
    if (kind == Kind::kList ? std::to_string(index++) == wanted
                            : each.key.size() == wanted.size() && lower_case(each.key) == wanted) {
      return &each;
    }
  }
  return nullptr;
}

Node* Node::child(std::string_view name) {
  return const_cast<Node*>(std::as_const(*this).child(name));
}

std::optional<Node> parse_yaml(const std::string& text, std::vector<Diagnostic>& diagnostics) {
  try {
    return parse(text, diagnostics);
  } catch (const Refusal& refusal) {
    diagnostics.push_back({true, refusal.where, "", refusal.cause, refusal.remedy});
  } catch (const YAML::Exception& error) {
    diagnostics.push_back({true, location_of(error.mark), "", "this is not YAML: " + error.msg,
                           "check the indentation, brackets and colons here and just above"});
  }
  return std::nullopt;
}

}  // namespace curlwave::io
