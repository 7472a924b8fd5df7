// A libFuzzer target for our own parsers: text tables, cluster lists, numbers, the npy header and TIFF's
// descriptions. An input is one file, or two with a form feed between them. Its last byte chooses the
// options.

#include <sys/mman.h>
#include <unistd.h>

#include <charconv>
#include <cstdio>
#include <cstdlib>

#include "clustcmp/core/labels/number_text.hpp"
#include "engine/read_tables.hpp"
#include "formats/tiff/stack.hpp"

namespace clustcmp {
namespace {

void require(bool holds, const char* claim) {
  if (holds) return;
  std::fprintf(stderr, "not true: %s\n", claim);
  std::abort();
}

class MemoryFile {
 public:
  explicit MemoryFile(std::string_view bytes) : descriptor_(memfd_create("input", 0)) {
    require(write(descriptor_, bytes.data(), bytes.size()) == std::ssize(bytes), "the input can be written");
  }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() { close(descriptor_); }

  [[nodiscard]] std::string path() const { return "/proc/self/fd/" + std::to_string(descriptor_); }

 private:
  int descriptor_;
};

void check_number(std::string_view text) {
  const auto whole = parse_whole_number(text);
  const Key plain = plain_number(text);
  require(plain == not_plain || whole == plain, "a plain number is that whole number");
  if (!whole) return;
  if (text.starts_with('+')) text.remove_prefix(1);
  double real = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), real);
  require(end == text.end() && (error != std::errc() || real == static_cast<double>(*whole)),
          "a whole number has the value that the standard library reads");
}

void check_tiff_description(std::string_view text, std::uint64_t pages) {
  const Stack stack = described_stack(text, {2, 3}, 1, pages);
  require(stack.order.empty() || stack.order.size() == pages, "an order has a plane for each page");
  for (const std::uint64_t page : stack.order) require(page < pages, "a plane is in one of the pages");
}

/// The bits of an input's last byte.
enum Choice : unsigned {
  first_by_number = 1 << 0,
  second_by_name = 1 << 1,
  common_items = 1 << 2,
  header_is_given = 1 << 3,
  header_or_lists = 1 << 4,
  named_id = 1 << 5,
  with_counts = 1 << 6,
  one_source = 1 << 7,
};

Request request_for(unsigned choice, const MemoryFile& first, const MemoryFile& second) {
  const auto has = [&](Choice bit) { return (choice & bit) != 0; };
  Request request{.reference = {first.path() + (has(first_by_number) ? ":2" : "")}};
  if (!has(one_source)) request.candidates = {{second.path() + (has(second_by_name) ? ":label" : "")}};
  request.options.common_items = has(common_items);
  if (has(header_is_given)) request.options.header = has(header_or_lists);
  request.options.lists_reference = request.options.lists_candidate =
      !has(header_is_given) && has(header_or_lists);
  if (has(named_id)) request.options.id = {"id"};
  if (has(with_counts)) request.extras[extra::counts] = Source{first.path() + ":3"};
  return request;
}

void check_files(std::string_view bytes, unsigned choice) {
  const std::size_t cut = bytes.find('\f');
  const MemoryFile first(bytes.substr(0, cut));
  const MemoryFile second(bytes.substr(cut + 1));
  const bool is_copy = cut == std::string_view::npos &&
                       (choice & (first_by_number | second_by_name | with_counts | one_source)) == 0;
  try {
    read_tables(request_for(choice, first, second), {Ranks(), Execution()},
                [&](const Reading& reading, const ListItems& /*list_items*/) {
                  const Table& table = reading.table;
                  require(
                      !is_copy || (table.cells() == table.rows() && table.reference() == table.candidate()),
                      "a file agrees with its copy");
                });
  } catch (const Error& error) {
    const std::string_view message = error.what();
    require(message.find("/proc/self/fd/") != std::string_view::npos ||
                message.find("2^63") != std::string_view::npos,
            error.what());
  }
}

}  // namespace
}  // namespace clustcmp

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size == 0) return 0;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size - 1);
  if (bytes.find("\x89HDF") != std::string_view::npos) return -1;  // that would fuzz the HDF5 library
  clustcmp::check_number(bytes);
  clustcmp::check_tiff_description(bytes, data[size - 1] + 1);
  clustcmp::check_files(bytes, data[size - 1]);
  return 0;
}
