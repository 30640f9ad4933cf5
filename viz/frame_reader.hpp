#pragma once

// The parts of a series' frames that can be drawn.

#include <functional>
#include <memory>

#include "viz/field_figures.hpp"

namespace curlwave::viz {

/// One real number at each point of an image.
struct Channel {
  std::string field;  // as "E" or "Ez"
  std::size_t array = 0;
  std::optional<std::size_t> imaginary;
  std::optional<int> component;  // with none, the magnitude

  std::string label() const {
    return !component ? "|" + field + "|" : imaginary ? "Re " + field : field;
  }
  std::string file_name() const { return field + (!component ? "_abs" : imaginary ? "_re" : ""); }
};

/// A plane, a line or a point of a lattice.
struct Cut {
  Region points;
  std::vector<int> axes;   // that it extends along
  std::string suffix;      // of its files
  std::size_t number = 0;  // among its lattice's
};

/// One frame's arrays on each cut.
struct CutFrame {
  std::vector<std::vector<io::PointArray>> by_cut;

  std::vector<double> values_on(const Cut& cut, const Channel& channel) const;
};

/// Reads frames on all threads, each of which must be like the first that can be read.
class FrameReader {
 public:
  explicit FrameReader(const FieldSeries& series);

  const Lattice& lattice() const { return model_.lattice; }
  /// For each array its magnitude, and then its components. None if no frame can be read.
  const std::vector<Channel>& channels() const { return channels_; }
  const std::vector<Cut>& cuts() const { return cuts_; }

  /// Passes over the frames that cannot be read.
  void for_each(const std::vector<std::size_t>& frames,
                const std::function<void(std::size_t, const CutFrame&)>& use);

  void tell_faults(std::vector<std::string>& faults) const;

 private:
  std::shared_ptr<const CutFrame> read(std::size_t frame);
  void take_as_model(const io::Image& image);

  const FieldSeries& series_;
  std::vector<std::string> faults_;                    // by frame
  std::vector<std::shared_ptr<const CutFrame>> kept_;  // by frame
  io::Image model_{{{1, 1, 1}}};                       // without its values
  std::vector<Channel> channels_;
  std::vector<Cut> cuts_;
  int threads_ = 1;
};

}  // namespace curlwave::viz
