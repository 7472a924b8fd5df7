"""TIFF and PNG, as tifffile, Pillow and PyPNG write them."""

import struct
import zlib

import numpy as np
import png
import pytest
import tifffile
from cells import counted, draw, expected, write_dataset, write_npy
from PIL import Image
from program import compare, failure, run


def assert_holds(source, labels, tmp_path, **options):
    """The file has these labels, in this shape."""
    other = draw(labels.shape, seed=9)[0]
    assert counted(source, write_npy(tmp_path / "other.npy", other), "--threads", 3, **options) == expected(
        labels, other
    )


def write_tiff(path, data, **options):
    tifffile.imwrite(path, data, **{"photometric": "minisblack", **options})
    return path


def colour_labels(pixels):
    top, channels = np.iinfo(pixels.dtype).max, pixels.astype(np.uint64)
    if pixels.shape[-1] % 2 == 0:
        channels[..., -1] = top - channels[..., -1]
    return sum(channels[..., place] * (top + 1) ** place for place in range(pixels.shape[-1]))


def colours(shape, dtype="u1"):
    random = np.random.default_rng(0)
    palette = random.integers(np.iinfo(dtype).max, size=(20, shape[-1]), dtype=dtype)
    return palette[draw(shape[:-1])[0]]


STACK = draw((5, 150, 301))[0].astype("u2")
LAYOUTS = {
    "one strip": {},
    "strips": {"rowsperstrip": 7},
    "tiles": {"tile": (32, 48)},
    "big-endian BigTIFF": {"bigtiff": True, "byteorder": ">", "rowsperstrip": 64},
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("codec", [None, "zlib", "lzw", "packbits", "zstd", "lzma"])
def test_tiff_layouts_and_codecs(tmp_path, layout, codec):
    path = write_tiff(tmp_path / "a.tif", STACK, compression=codec, predictor=codec == "lzw", **LAYOUTS[layout])
    assert_holds(path, STACK, tmp_path)


@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", "i4", "u4", "i8", "u8", "f2", "f4", "f8"])
@pytest.mark.parametrize("order", "<>")
def test_tiff_sample_types(tmp_path, dtype, order):
    labels = draw((2, 20, 33))[0] - (0 if dtype[0] == "u" else 5)
    assert_holds(write_tiff(tmp_path / "a.tif", labels.astype(dtype), byteorder=order), labels, tmp_path)


@pytest.mark.parametrize("bits", [1, 2, 4, 12])
@pytest.mark.parametrize("tile", [None, (16, 16)])
def test_tiff_packed_samples(tmp_path, bits, tile):
    labels = draw((2, 20, 33), clusters=2**bits)[0]
    data = labels.astype({1: bool, 12: "u2"}.get(bits, "u1"))
    assert_holds(write_tiff(tmp_path / "a.tif", data, bitspersample=bits, tile=tile), labels, tmp_path)


@pytest.mark.parametrize(
    ("name", "mode", "options"),
    [
        ("a.tif", "1", {"compression": "group4"}),
        ("a.tif", "P", {"compression": "tiff_lzw"}),
        ("a.tif", "I", {}),
        ("a.png", "1", {}),
        ("a.png", "P", {"transparency": 0}),
        ("a.png", "I;16", {}),
    ],
)
def test_pillow_modes(tmp_path, name, mode, options):
    labels = draw((700, 301), clusters={"1": 2, "P": 20}.get(mode, 300))[0]
    image = Image.fromarray(labels.astype({"1": bool, "P": "u1", "I": "i4", "I;16": "u2"}[mode]))
    if mode == "P":
        image.putpalette([9, 9, 9] * 20)  # one colour for all: the index is the label
    image.save(tmp_path / name, **options)
    assert_holds(tmp_path / name, labels, tmp_path)


@pytest.mark.parametrize("interlace", [False, True])
@pytest.mark.parametrize("bits", [1, 2, 4, 8, 16])
def test_png_depths(tmp_path, bits, interlace):
    labels = draw((37, 53), clusters=2**bits)[0]
    png.from_array(labels.tolist(), f"L;{bits}", {"interlace": interlace}).save(tmp_path / "a.png")
    assert_holds(tmp_path / "a.png", labels, tmp_path)


@pytest.mark.parametrize("dtype", ["u1", "u2"])
@pytest.mark.parametrize("mode", ["LA", "RGB", "RGBA"])
def test_a_png_colour_is_a_label(tmp_path, mode, dtype):
    pixels = colours((200, 190, len(mode)), dtype)
    png.from_array(pixels.reshape(200, -1).tolist(), f"{mode};{8 * pixels.itemsize}").save(tmp_path / "a.png")
    assert_holds(tmp_path / "a.png", colour_labels(pixels), tmp_path)


@pytest.mark.parametrize("layout", ["strips", "tiles"])
@pytest.mark.parametrize("planar", [False, True])
@pytest.mark.parametrize(("channels", "dtype"), [(3, "u1"), (4, "u2")])
def test_a_tiff_colour_is_a_label(tmp_path, channels, dtype, planar, layout):
    pixels = colours((2, 50, 70, channels), dtype)
    data, config = (np.moveaxis(pixels, -1, 1), "separate") if planar else (pixels, "contig")
    options = {"photometric": "rgb", "planarconfig": config, "metadata": None, **LAYOUTS[layout]}
    path = write_tiff(tmp_path / "a.tif", data, **options)
    assert_holds(path, colour_labels(pixels), tmp_path)
    assert_holds(f"{path}:channels[:]", data, tmp_path)


def test_three_slices_saved_as_rgb_are_unclear(tmp_path):
    path = write_tiff(tmp_path / "a.tif", STACK[:3], photometric="rgb", planarconfig="separate")
    message = failure("compare", path, path)
    assert f"{path}:channels" in message and f"{path}:colours" in message
    assert_holds(f"{path}:channels", STACK[:3], tmp_path)
    assert_holds(f"{path}:colours", colour_labels(np.moveaxis(STACK[:3], 0, -1)), tmp_path)


@pytest.mark.parametrize(
    "options",
    [{}, {"imagej": True}, {"ome": True}, {"truncate": True}, {"imagej": True, "truncate": True, "byteorder": ">"}],
    ids=str,
)
def test_described_stacks_keep_their_dimensions(tmp_path, options):
    labels = draw((2, 3, 5, 20, 30))[0].astype("u2")
    assert_holds(write_tiff(tmp_path / "a.tif", labels, **options), labels, tmp_path)


@pytest.mark.parametrize(("space", "quote"), [(" ", '"'), ("\n\t", "'")])
def test_ome_planes_may_be_in_any_page(tmp_path, space, quote):
    order = [2, 0, 1, 4, 3]
    planes = "".join(f'<TiffData FirstZ="{z}" IFD="{page}" PlaneCount="1"/>' for page, z in enumerate(order))
    xml = f'<OME><Image><Pixels SizeZ="5" DimensionOrder="XYZCT" SizeC="1" SizeT="1">{planes}</Pixels></Image></OME>'
    xml = xml.replace(" ", space).replace('"', quote)
    assert_holds(write_tiff(tmp_path / "a.tif", STACK[order], description=xml, metadata=None), STACK, tmp_path)


@pytest.mark.parametrize("subifds", [None, 1])
def test_pyramids_and_thumbnails_are_no_slices(tmp_path, subifds):
    with tifffile.TiffWriter(tmp_path / "a.tif", ome=bool(subifds)) as file:
        file.write(STACK, subifds=subifds, tile=(64, 64))
        file.write(STACK[:, ::2, ::2], subfiletype=1, tile=(64, 64))
        file.write(colours((16, 16, 3)), subfiletype=1, compression="jpeg")
    assert_holds(tmp_path / "a.tif", STACK, tmp_path)


def test_smaller_pages_with_no_mark_are_unclear(tmp_path):
    path = write_tiff(tmp_path / "a.tif", STACK[0, ::4, ::4], metadata=None)
    for data in STACK, STACK[0, ::2, ::2]:
        write_tiff(path, data, append="force", metadata=None)
    assert f"{path}:largest" in failure("compare", path, path)
    assert_holds(f"{path}:largest", STACK, tmp_path)


@pytest.mark.parametrize("ranks", [None, 3])
@pytest.mark.parametrize("ending", ["png", "tif"])
def test_a_folder_of_slices_is_a_volume(tmp_path, ending, ranks):
    labels, other = draw((21, 300, 250)).astype("u2")
    (tmp_path / "slices").mkdir()
    for number, plane in enumerate(labels):
        Image.fromarray(plane).save(tmp_path / f"slices/{number}.{ending}")
    tiled = write_tiff(tmp_path / "b.tif", other, tile=(64, 64), compression="zlib")
    for volume in tiled, write_dataset(tmp_path / "b.h5", other, chunks=(8, 50, 60)):
        assert counted(tmp_path / "slices", volume, ranks=ranks) == expected(labels, other)


def test_part_of_an_image(tmp_path):
    labels = draw((900, 400))[0].astype("u2")
    for name in "a.png", "a.tif":
        Image.fromarray(labels).save(tmp_path / name)
        assert_holds(f"{tmp_path / name}:[500:,7:90]", labels[500:, 7:90], tmp_path)


@pytest.mark.parametrize(
    ("data", "options", "problem"),
    [
        (STACK.astype("u1"), {"compression": "jpeg"}, "JPEG, which is lossy"),
        (colours((32, 32, 3)), {"compression": "webp", "photometric": "rgb"}, "may be lossy"),
        (STACK.astype("c8"), {}, "64-bit samples"),
        (STACK / 2, {}, "whole"),
        (STACK, {"volumetric": True, "tile": (16, 16, 16)}, "a volume in one page"),
        (STACK, {"description": "ImageJ=1\nimages=6\n", "metadata": None}, "claims 6 pages, but it holds 5"),
    ],
)
def test_tiffs_that_are_no_labels(tmp_path, data, options, problem):
    path = write_tiff(tmp_path / "a.tif", data, **options)
    assert problem in failure("compare", path, path)


def test_an_animation_is_refused(tmp_path):
    first, *rest = map(Image.fromarray, STACK.astype("u1"))
    first.save(tmp_path / "a.png", save_all=True, append_images=rest)
    assert "animation" in failure("compare", tmp_path / "a.png", tmp_path / "a.png")


def small_image(path):
    labels = draw((3, 40, 50))[0].astype("u2")
    if path.suffix == ".png":
        Image.fromarray(labels[0]).save(path)
    else:
        write_tiff(path, labels, compression="zlib", metadata=None)
    return bytearray(path.read_bytes())


@pytest.mark.parametrize("name", ["a.png", "a.tif"])
def test_a_cut_or_corrupt_image_gives_one_message(tmp_path, name):
    path = tmp_path / name
    whole = small_image(path)
    for length in [*range(5, len(whole), len(whole) // 40), len(whole) - 1]:
        path.write_bytes(whole[:length])
        assert name in failure("compare", path, path)
    whole[len(whole) // 2] ^= 0x55
    path.write_bytes(whole)
    assert name in failure("compare", path, path)
    assert run("compare", path, path, ranks=3, code=1).stderr.count("clustcmp:") == 1


@pytest.mark.parametrize(
    ("width", "height", "interlace", "problem"),
    [(2**30, 1, 0, "the limit"), (50_000, 50_000, 1, "the limit"), (50_000, 50_000, 0, "too short")],
)
def test_a_png_header_past_the_limit(tmp_path, width, height, interlace, problem):
    content = small_image(tmp_path / "a.png")
    content[16:29] = struct.pack(">IIBBBBB", width, height, 16, 0, 0, 0, interlace)
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    (tmp_path / "a.png").write_bytes(content)
    assert problem in failure("compare", tmp_path / "a.png", tmp_path / "a.png")


def test_a_tiff_header_past_the_limit(tmp_path):
    path = write_tiff(tmp_path / "a.tif", STACK[0], compression="zlib", metadata=None)
    with tifffile.TiffFile(path, mode="r+") as file:
        file.pages[0].tags["ImageWidth"].overwrite(2**30)
    assert "the limit" in failure("compare", path, path)


@pytest.mark.parametrize("options", [{}, {"predictor": True}, {"byteorder": ">"}, {"tile": (48, 64)}], ids=str)
def test_no_flipped_bit_of_deflate_changes_a_label(tmp_path, options):
    labels = draw((40, 50))[0].astype("u2").repeat(3, axis=1)[:, :50]
    path = write_tiff(tmp_path / "a.tif", labels, compression="zlib", **options)
    assert_holds(path, labels, tmp_path)
    with tifffile.TiffFile(path) as file:
        start, length = file.pages[0].dataoffsets[0], file.pages[0].databytecounts[0]
    whole = path.read_bytes()
    for bit in np.random.default_rng(0).integers(8 * start, 8 * (start + length), 15):
        content = bytearray(whole)
        content[bit // 8] ^= 1 << int(bit % 8)
        path.write_bytes(content)
        try:
            zlib.decompress(content[start : start + length])
        except zlib.error:
            assert "damaged" in failure("compare", path, path)


@pytest.mark.parametrize("options", [{"ome": True}, {"truncate": True}], ids=str)
def test_several_series_are_refused(tmp_path, options):
    path = tmp_path / "a.tif"
    with tifffile.TiffWriter(path, ome="ome" in options) as file:
        for series in STACK[:2], STACK[2:4]:
            file.write(series, photometric="minisblack", truncate="truncate" in options)
    assert "several series" in failure("compare", path, path)
    assert_holds(write_tiff(tmp_path / "b.tif", tifffile.imread(path, series=0)), STACK[:2], tmp_path)


def write_slices(folder, *encodings):
    """Each is a mode or a palette."""
    folder.mkdir()
    labels = draw((len(encodings), 20, 30), clusters=2)[0].astype("u1")
    for number, encoding in enumerate(encodings):
        image = Image.fromarray(labels[number])
        if isinstance(encoding, list):
            image.putpalette(np.repeat(encoding, 3).tolist())
        else:
            image = image.convert(encoding)
        image.save(folder / f"{number}.png")
    return labels


@pytest.mark.parametrize(
    "encodings", [("L", "RGB"), ("LA", "RGB"), ("L", [5, 9]), ([5, 9], [9, 5]), ([5, 9], [5, 9, 1], [5, 9, 2])], ids=str
)
def test_png_slices_must_share_an_encoding(tmp_path, encodings):
    write_slices(tmp_path / "a", *encodings)
    assert "save all as RGB" in failure("compare", tmp_path / "a", tmp_path / "a")


def test_separate_images_need_not_share_an_encoding(tmp_path):
    labels = write_slices(tmp_path / "png", [5, 9], [9, 5], "RGB")
    (tmp_path / "tif").mkdir()
    for number, mode in enumerate(["RGB", "L", "L"]):
        Image.fromarray(labels[number]).convert(mode).save(tmp_path / f"tif/{number}.tif")
    result = compare(tmp_path / "png", tmp_path / "tif", "--by-file")
    assert [group["indices"]["adjusted_rand"] for group in result["groups"]] == [1, 1, 1]


def test_png_encodings_that_agree(tmp_path):
    assert_holds(tmp_path / "a", write_slices(tmp_path / "a", [5, 9], [5, 9, 1], [5, 9]), tmp_path)
    assert_holds(tmp_path / "b", write_slices(tmp_path / "b", "RGB", "RGBA").astype(int) * 0x010101, tmp_path)


def test_tiff_slices_must_not_mix_grey_and_colour(tmp_path):
    for mode in "L", "RGB":
        Image.fromarray(STACK[0].astype("u1")).convert(mode).save(tmp_path / f"{mode}.tif")
    assert "8-bit RGB, but the slices before" in failure("compare", tmp_path / "*.tif", tmp_path / "*.tif")
