#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace clustcmp {

struct Option {
  std::string name;
  std::string value;  // what --help calls its value; empty for a flag
  std::string help;
  bool repeatable = false;
};

/// A parsed command line. Everything here throws UsageError for a wrong one.
class Arguments {
 public:
  Arguments(const std::vector<std::string>& words, const std::vector<Option>& options);

  [[nodiscard]] const std::vector<std::string>& operands() const { return operands_; }
  [[nodiscard]] bool has(const std::string& option) const { return values_.contains(option); }
  [[nodiscard]] std::optional<std::string> text(const std::string& option) const;
  /// Every value of a repeatable option.
  [[nodiscard]] std::vector<std::string> texts(const std::string& option) const;
  /// A comma-separated list.
  [[nodiscard]] std::optional<std::vector<std::string>> list(const std::string& option) const;
  /// A whole number within the bounds, such as 1500 or 1.5k.
  [[nodiscard]] std::optional<std::uint64_t> number(const std::string& option, std::uint64_t least,
                                                    std::uint64_t most) const;
  void forbid_together(const std::string& option, const std::string& other) const;

 private:
  std::vector<std::string> operands_;
  std::map<std::string, std::vector<std::string>> values_;
};

/// The options as --help lists them.
[[nodiscard]] std::string describe(const std::vector<Option>& options);

}  // namespace clustcmp
