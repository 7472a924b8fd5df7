#include "formats/format.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "formats/arrow/arrow.hpp"
#include "formats/hdf5/hdf5.hpp"
#include "formats/lists/lists.hpp"
#include "formats/npy/npy.hpp"
#include "formats/npz/npz.hpp"
#include "formats/png/png.hpp"
#include "formats/text/text.hpp"
#include "formats/text/unpack.hpp"
#include "formats/tiff/tiff.hpp"
#include "formats/zarr/zarr.hpp"

namespace clustcmp {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

struct OtherFormat {
  std::string_view magic;
  std::string_view ending;  // of the file's name, where the first bytes do not tell
  std::string_view name;
  std::string_view way_out;
};

constexpr std::string_view gzip = "\x1f\x8b";
constexpr std::string_view to_csv = "save the labels as CSV, with any ids in a column beside them";
constexpr std::string_view from_r = "save the labels with write.csv, which keeps their names as ids";
constexpr std::string_view from_torch = "save the tensor with numpy.save";
constexpr std::string_view from_nifti = "save numpy.asarray(nibabel.load(...).dataobj) with numpy.save";
constexpr std::string_view unpack = "unpack it first";

constexpr std::array other_formats = std::to_array<OtherFormat>({
    {"PARE", "", "an encrypted Parquet file", "save it without encryption"},
    {"FEA1", "", "a Feather 1 file", "save it as Feather 2 or Parquet"},
    {"PK\3\4", ".xlsx", "an Excel xlsx workbook", to_csv},
    {"PK\3\4", ".ods", "an OpenDocument spreadsheet", to_csv},
    {"PK\3\4", ".pt", "a PyTorch file", from_torch},
    {"\xd0\xcf\x11\xe0", "", "an Excel xls workbook", to_csv},
    {"MATLAB 5", "", "a MATLAB 5 file", "save it with -v7.3, which is HDF5"},
    {"\xff\xfe\0\0"sv, "", "UTF-32 text", "save it as UTF-8"},
    {"\x80", "", "a Python pickle",
     "save a table with to_csv, which keeps its index as ids, or an array with numpy.save"},
    {"\xff\xd8\xff", "", "a JPEG image", "it is lossy, so save the labels from their source as PNG or TIFF"},
    {"CDF", "", "a classic NetCDF file", "convert it with nccopy -k nc4, which writes HDF5"},
    {"SQLite format", "", "an SQLite database", to_csv},
    {"", ".rds", "an R data file", from_r},
    {"", ".RData", "an R data file", from_r},
    {"", ".rda", "an R data file", from_r},
    {gzip, ".nii.gz", "a NIfTI image", from_nifti},
    {"", ".nii", "a NIfTI image", from_nifti},
    {gzip, ".tar.gz", "a tar archive", unpack},
    {gzip, ".npy.gz", "a gzipped npy file", unpack},
    {gzip, ".tif.gz", "a gzipped TIFF image", unpack},
    {gzip, ".h5.gz", "a gzipped HDF5 file", unpack},
    {gzip, ".h5ad.gz", "a gzipped HDF5 file", unpack},
    {gzip, ".loom.gz", "a gzipped HDF5 file", unpack},
});

[[noreturn]] void refuse_format(const fs::path& path, std::string_view format, std::string_view way_out) {
  throw Error(fmt::format("{} is {}, which clustcmp does not read; {}", path.string(), format, way_out));
}

void refuse_other_formats(const fs::path& path, std::string_view head) {
  for (const OtherFormat& format : other_formats) {
    if (is_binary(head) && head.starts_with(format.magic) && path.native().ends_with(format.ending)) {
      refuse_format(path, format.name, format.way_out);
    }
  }
  for (const std::string_view ending : {".h5", ".hdf5", ".h5ad", ".loom", ".npy"}) {
    if (!path.native().ends_with(ending)) continue;
    throw Error(fmt::format("{} is not {} file: it is empty, damaged or misnamed", path.string(),
                            ending == ".npy" ? "an npy" : "an HDF5"));
  }
  if (!is_packed(head) && head.find('\0') != std::string_view::npos) {
    refuse_format(path, "a binary file, or UTF-16 text with no byte-order mark",
                  "save the labels as HDF5, npy or UTF-8 text");
  }
}

}  // namespace

bool is_binary(std::string_view head) {
  return std::ranges::any_of(head, [](char byte) {
    return static_cast<unsigned char>(byte) < ' ' && "\t\n\r"sv.find(byte) == std::string_view::npos;
  });
}

std::span<const Format> all_formats() {
  static const std::array formats{
      npy_format(),  npz_format(),  arrow_format(), png_format(),
      tiff_format(), hdf5_format(), zarr_format(),  text_format(open_lists_or_table)};
  return formats;
}

const Format& format_of(const fs::path& path, InputFiles& inputs) {
  const Format& fallback = all_formats().back();
  if (is_stream(path)) return fallback;
  if (const Format* format = fs::is_directory(path) ? format_of_directory(path) : nullptr) return *format;
  const InputFile file = inputs.open(path);
  const std::string head = file.text_at(0, head_bytes);
  for (const Format& format : all_formats()) {
    if (format.recognises != nullptr && format.recognises(file, head)) return format;
  }
  refuse_other_formats(path, head);
  return fallback;
}

const Format* format_of_directory(const fs::path& directory) {
  for (const Format& format : all_formats()) {
    if (format.recognises_directory != nullptr && format.recognises_directory(directory)) return &format;
  }
  return nullptr;
}

}  // namespace clustcmp
