#include "papers/generate/generate.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "formats/files/output_file.hpp"
#include "formats/hdf5/generated_format.hpp"
#include "papers/generate/generated_file.hpp"

namespace clustcmp {
namespace {

namespace fs = std::filesystem;

bool is_generated_file(const fs::path& path) {
  try {
    return fs::is_regular_file(path) && is_generated(hdf5::open_file(path).get());
  } catch (const Error&) {
    return false;  // not HDF5
  }
}

/// Writes one run's files under the temporary name of its output.
class Writer {
 public:
  Writer(fs::path path, const Generation& generation, const Ranks& ranks, const Execution& execution)
      : path_(std::move(path)),
        failure_("cannot write " + path_.string()),
        generation_(generation),
        ranks_(ranks),
        execution_(execution) {}

  void run() {
    std::optional<OutputFile> output;
    ranks_.on_root([&] {
      check_replaceable();
      temporary_ = output.emplace(path_).temporary();
      check_space();
    });
    temporary_ = ranks_.broadcast(temporary_.string(), 0);
    if (generation_.shards) {
      write_shards(*generation_.shards);
    } else if (ranks_.size() == 1) {
      ranks_.all_or_none([&] { write_whole(temporary_, 0, generation_.items); });
    } else {
      write_together();
    }
    ranks_.on_root([&] {
      check_replaceable();  // again, as a long run leaves time to put something there
      output.value().commit();
    });
  }

 private:
  void check_replaceable() const {
    std::error_code unknown;
    const fs::file_status status = fs::status(path_, unknown);
    if (!fs::exists(status)) return;
    if (!generation_.shards) {
      if (!fs::is_regular_file(status)) fail("it exists and is not a file. Name a file, or add --shards");
      return;
    }
    if (!fs::is_directory(status)) fail("it is a file, and --shards writes a directory. Choose another name");
    for (const fs::directory_entry& entry : fs::directory_iterator(path_)) {
      const std::string name = entry.path().filename().string();
      if (!name.starts_with("part-") || !is_generated_file(entry.path())) {
        fail(fmt::format("it holds {}, which is not a generated shard. Choose a new or empty directory",
                         name));
      }
    }
  }

  void check_space() const {
    constexpr double item_bytes = 2 * sizeof(std::int32_t);
    std::error_code error;
    const auto available =
        static_cast<double>(fs::space(fs::absolute(temporary_).parent_path(), error).available);
    if (error) fail(error.message());
    if (const double needed = item_bytes * static_cast<double>(generation_.items); needed > available) {
      fail(fmt::format("it needs {:.1f} MB, and the disk has space for {:.1f} MB", needed / 1e6,
                       available / 1e6));
    }
  }

  void write_shards(std::uint64_t count) {
    ranks_.on_root([&] {
      if (std::error_code error; !fs::create_directory(temporary_, error)) fail(error.message());
    });
    check_reachable();
    ranks_.all_or_none([&] {
      const Range shards = ranks_.share(count);
      const std::uint64_t own_items =
          items_of_shard(generation_, shards.end).begin - items_of_shard(generation_, shards.begin).begin;
      const std::size_t digits = std::to_string(count - 1).size();
      for (std::uint64_t shard = shards.begin; shard < shards.end; ++shard) {
        write_whole(temporary_ / fmt::format("part-{:0{}}.h5", shard, digits), shard, own_items);
      }
    });
  }

  void write_whole(const fs::path& path, std::uint64_t shard, std::uint64_t own_items) {
    GeneratedFile file = GeneratedFile::create(path, failure_, generation_, shard);
    file.fill(generation_.recipe, items_of_shard(generation_, shard), 0, execution_, progress_of(own_items));
    file.finish();
  }

  // Rank 0 alone writes what HDF5 keeps beside the labels, so a full disk cannot fail a collective call.
  void write_together() {
    ranks_.on_root([&] { GeneratedFile::create(temporary_, failure_, generation_, 0).close(); });
    check_reachable();
    const std::unique_ptr<GeneratedFile> file = open_together();
    const Range items = ranks_.share(generation_.items);
    ranks_.all_or_none(
        [&] { file->fill(generation_.recipe, items, items.begin, execution_, progress_of(items.size())); });
    ranks_.all_or_none([&] { file->close(); });
    ranks_.on_root([&] { GeneratedFile::open(temporary_, failure_).finish(); });
  }

  /// HDF5 returns from the collective open on every rank, even when it fails.
  [[nodiscard]] std::unique_ptr<GeneratedFile> open_together() const {
    std::unique_ptr<GeneratedFile> file;
    try {
      ranks_.all_or_none([&] {
        file =
            std::make_unique<GeneratedFile>(GeneratedFile::open_on_all_ranks(temporary_, failure_, ranks_));
      });
    } catch (const AgreedError&) {
      std::ignore = file.release();  // closing is collective too, and would wait for the ranks that failed
      throw;
    }
    return file;
  }

  void check_reachable() const {
    ranks_.all_or_none([&] {
      if (access(temporary_.c_str(), W_OK) == 0) return;
      fail(fmt::format("rank {} cannot reach it ({}). Use a file system that all nodes share", ranks_.rank(),
                       std::strerror(errno)));
    });
  }

  std::function<void(std::uint64_t)> progress_of(std::uint64_t own_items) {
    return [this, own_items](std::uint64_t labels) {
      execution_.report({"generating", labels_written_ += labels, 2 * own_items});
    };
  }

  [[noreturn]] void fail(const std::string& reason) const { throw Error(failure_ + ": " + reason); }

  fs::path path_;
  fs::path temporary_;
  std::string failure_;
  const Generation& generation_;
  const Ranks& ranks_;
  const Execution& execution_;
  std::uint64_t labels_written_ = 0;
};

}  // namespace

void generate(const fs::path& path, const Generation& generation, const Ranks& ranks,
              const Execution& execution) {
  const bool ends_in_slash = generation.shards && !path.has_filename();
  Writer(ends_in_slash ? path.parent_path() : path, generation, ranks, execution).run();
}

}  // namespace clustcmp
