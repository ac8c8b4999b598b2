"""Loads the terrain in this folder into a landscape. Run it in the Unreal editor: Tools > Execute Python Script.

Unreal's Python cannot make a landscape, so make a blank one first, with the layout that terrain.json names. This script
places and scales it, and replaces its heights and paint.
"""

import json
import struct
import tempfile
import zlib
from pathlib import Path
from typing import Any, NamedTuple

import unreal

FOLDER = Path(__file__).resolve().parent
PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
UP_FILTER = 2
LARGEST_TEXTURE = 16384


class Image(NamedTuple):
    width: int
    height: int
    depth: int  # Bytes a sample, the high one first.
    samples: bytes


def read_grey(path: Path) -> Image:
    """Reads a grey PNG as esker writes it: each row is its difference from the one above."""
    data = path.read_bytes()
    width, height, bits, color_type = struct.unpack_from(">IIBB", data, 16)
    chunks = []
    at = len(PNG_SIGNATURE)
    while at < len(data):
        length, kind = struct.unpack_from(">I4s", data, at)
        if kind == b"IDAT":
            chunks.append(data[at + 8 : at + 8 + length])
        at += length + 12
    filtered = zlib.decompress(b"".join(chunks))
    stride = width * bits // 8
    if color_type != 0 or set(filtered[:: stride + 1]) != {UP_FILTER}:
        raise RuntimeError(f"{path.name} was saved by another program: import it in Landscape mode, or build it again")
    # Adds whole rows as long integers, with no carry from byte to byte.
    low_bits = int.from_bytes(b"\x7f" * stride, "big")
    top_bits = int.from_bytes(b"\x80" * stride, "big")
    row = 0
    rows = []
    for start in range(1, len(filtered), stride + 1):
        change = int.from_bytes(filtered[start : start + stride], "big")
        row = ((row & low_bits) + (change & low_bits)) ^ ((row ^ change) & top_bits)
        rows.append(row.to_bytes(stride, "big"))
    return Image(width, height, bits // 8, b"".join(rows))


def rgba_png(image: Image) -> bytes:
    """A landscape takes a weight from red, and a height's two bytes from red and green."""
    pixels = bytearray(b"\0\0\0\xff") * (image.width * image.height)
    for channel in range(image.depth):
        pixels[channel::4] = image.samples[channel :: image.depth]
    stride = 4 * image.width
    rows = b"".join(b"\0" + pixels[start : start + stride] for start in range(0, len(pixels), stride))
    header = struct.pack(">IIBBBBB", image.width, image.height, 8, 6, 0, 0, 0)
    chunks = [b"IHDR" + header, b"IDAT" + zlib.compress(rows, 1), b"IEND"]
    return PNG_SIGNATURE + b"".join(
        struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks
    )


def draw(world: Any, target: Any, path: Path, column: int, row: int) -> None:
    """Copies an image into a render target, byte for byte."""
    library = unreal.RenderingLibrary
    image = read_grey(path)
    with tempfile.TemporaryDirectory() as folder:
        packed = Path(folder) / "packed.png"
        packed.write_bytes(rgba_png(image))
        texture = library.import_file_as_texture2d(world, str(packed))
    texture.set_editor_property("srgb", False)
    texture.set_editor_property("filter", unreal.TextureFilter.TF_NEAREST)
    canvas, size, context = library.begin_draw_canvas_to_render_target(world, target)
    canvas.draw_texture(
        texture,
        unreal.Vector2D(column, row),
        unreal.Vector2D(image.width, image.height),
        unreal.Vector2D(0, 0),
        unreal.Vector2D(1, 1),
        unreal.LinearColor(1, 1, 1, 1),
        unreal.BlendMode.BLEND_OPAQUE,
    )
    library.end_draw_canvas_to_render_target(world, context)

    # A gamma curve, a flip or filtering on the way would ruin the heights.
    width, height = min(image.width, int(size.x) - column), min(image.height, int(size.y) - row)
    for x, y in ((0, 0), (width // 2, height // 3), (width - 1, height - 1)):
        color = library.read_render_target_pixel(world, target, column + x, row + y)
        at = (y * image.width + x) * image.depth
        if bytes((color.r, color.g))[: image.depth] != image.samples[at : at + image.depth]:
            raise RuntimeError(f"this editor changed {path.name} while drawing it: import it in Landscape mode instead")


def find_landscape(terrain: dict[str, Any]) -> tuple[Any, list[Any]]:
    """The landscape to fill, and the actors that hold its parts, itself first."""
    editor = unreal.get_editor_subsystem(unreal.EditorActorSubsystem)
    actors = editor.get_all_level_actors()
    landscapes = [actor for actor in editor.get_selected_level_actors() if isinstance(actor, unreal.Landscape)]
    landscapes = landscapes or [actor for actor in actors if isinstance(actor, unreal.Landscape)]
    if len(landscapes) != 1:
        raise RuntimeError(f"select one landscape, or create one in Landscape mode with {terrain['layout']}")
    landscape = landscapes[0]
    proxies = [actor for actor in actors if isinstance(actor, unreal.LandscapeStreamingProxy)]
    return landscape, [landscape] + [proxy for proxy in proxies if proxy.get_landscape_actor() == landscape]


def check_size(parts: list[Any], terrain: dict[str, Any]) -> tuple[float, float]:
    """Returns the X and Y of the landscape's first sample."""
    if max(terrain["columns"], terrain["rows"]) > LARGEST_TEXTURE:
        raise RuntimeError("this terrain is larger than a render target: import it in Landscape mode instead")
    # With World Partition the landscape's own actor holds no ground, and its bounds are empty.
    boxes = [(middle, half) for middle, half in (part.get_actor_bounds(False) for part in parts) if half.x > 0]
    west, east = min((m.x - h.x for m, h in boxes), default=0), max((m.x + h.x for m, h in boxes), default=0)
    north, south = min((m.y - h.y for m, h in boxes), default=0), max((m.y + h.y for m, h in boxes), default=0)
    scale = parts[0].get_actor_scale3d()
    columns, rows = round((east - west) / scale.x) + 1, round((south - north) / scale.y) + 1
    if (columns, rows) != (terrain["columns"], terrain["rows"]):
        raise RuntimeError(
            f"the landscape has {columns} x {rows} samples loaded, and the terrain has "
            f"{terrain['columns']} x {terrain['rows']}: load all of it, or create one with {terrain['layout']}"
        )
    return west, north


def place(parts: list[Any], first_sample: tuple[float, float], terrain: dict[str, Any]) -> None:
    """Streaming proxies are actors of their own, so each is moved to its place."""
    old = parts[0].get_actor_scale3d()
    locations = [part.get_actor_location() for part in parts]
    corner, scale = terrain["corner"], terrain["scale"]
    for i, part in enumerate(parts):
        column = round((locations[i].x - first_sample[0]) / old.x)
        row = round((locations[i].y - first_sample[1]) / old.y)
        part.modify()
        part.set_actor_scale3d(unreal.Vector(*scale))
        location = unreal.Vector(corner[0] + column * scale[0], corner[1] + row * scale[1], corner[2])
        part.set_actor_location(location, False, True)


def main() -> None:
    terrain = json.loads((FOLDER / "terrain.json").read_text(encoding="utf-8"))
    landscape, parts = find_landscape(terrain)
    first_sample = check_size(parts, terrain)
    world = unreal.get_editor_subsystem(unreal.UnrealEditorSubsystem).get_editor_world()
    target = unreal.RenderingLibrary.create_render_target2d(
        world, terrain["columns"], terrain["rows"], unreal.TextureRenderTargetFormat.RTF_RGBA8
    )
    target.set_editor_property("target_gamma", 1.0)
    with unreal.ScopedEditorTransaction("Import esker terrain"):
        for tile in terrain["tiles"]:
            draw(world, target, FOLDER / tile["heights"], tile["column"], tile["row"])
        if not landscape.landscape_import_heightmap_from_render_target(target, True):
            raise RuntimeError("the landscape refused the heights: create it with Enable Edit Layers off")
        place(parts, first_sample, terrain)
        landscape.set_actor_label(terrain["name"])
        for i, layer in enumerate(terrain["layers"]):
            for tile in terrain["tiles"]:
                draw(world, target, FOLDER / tile["weights"][i], tile["column"], tile["row"])
            if not landscape.landscape_import_weightmap_from_render_target(target, layer):
                unreal.log_warning(f"{layer} is not painted: the landscape needs such a layer, with a layer info")
    unreal.RenderingLibrary.release_render_target2d(target)
    unreal.log(f"imported {terrain['name']}")


if __name__ == "__main__":
    main()
