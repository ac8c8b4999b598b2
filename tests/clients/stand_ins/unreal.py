"""The part of Unreal's Python API that the import script uses, as Epic documents it. It is not Unreal."""

from contextlib import nullcontext
from types import SimpleNamespace
from typing import NamedTuple

import numpy
from PIL import Image

actors = []
warnings = []
editor = SimpleNamespace(bends_colors=False)


class Vector(NamedTuple):
    x: float
    y: float
    z: float


class Vector2D(NamedTuple):
    x: float
    y: float


class Object:
    def set_editor_property(self, name, value):
        getattr(self, name)
        setattr(self, name, value)


class Texture(Object):
    def __init__(self, pixels):
        self.pixels, self.srgb, self.filter, self.target_gamma = pixels, True, None, 0


class Actor:
    def __init__(self, location, scale, quads, landscape=None):
        self.location, self.scale, self.quads, self.landscape = Vector(*location), Vector(*scale), quads, landscape
        actors.append(self)

    def get_actor_bounds(self, only_colliding_components):
        half = Vector(self.quads[0] * self.scale.x / 2, self.quads[1] * self.scale.y / 2, 0)
        return Vector(self.location.x + half.x, self.location.y + half.y, self.location.z), half

    def get_actor_location(self):
        return self.location

    def get_actor_scale3d(self):
        return self.scale

    def set_actor_location(self, new_location, sweep, teleport):
        self.location = new_location

    def set_actor_scale3d(self, new_scale3d):
        self.scale = new_scale3d

    def set_actor_label(self, new_actor_label):
        self.label = new_actor_label

    def modify(self):
        return True


class Landscape(Actor):
    codes = None
    layers = {}

    def landscape_import_heightmap_from_render_target(self, render_target, import_height_from_rg_channel):
        self.codes = render_target.pixels[..., 0].astype(int) << 8 | render_target.pixels[..., 1]
        return True

    def landscape_import_weightmap_from_render_target(self, render_target, layer_name):
        if layer_name in self.layers:
            self.layers[layer_name] = render_target.pixels[..., 0].astype(int)
        return layer_name in self.layers


class LandscapeStreamingProxy(Actor):
    def get_landscape_actor(self):
        return self.landscape


class Canvas(NamedTuple):
    target: Texture

    def draw_texture(self, texture, position, size, uv, uv_size, color, blend_mode):
        assert (size.y, size.x) == texture.pixels.shape[:2] and (uv, uv_size) == ((0, 0), (1, 1))
        assert color == (1, 1, 1, 1) and blend_mode == BlendMode.BLEND_OPAQUE
        pixels = texture.pixels if not (texture.srgb or editor.bends_colors) else (texture.pixels / 255) ** 2.2 * 255
        part = self.target.pixels[position.y : position.y + size.y, position.x : position.x + size.x]
        part[:] = pixels[: part.shape[0], : part.shape[1]]


class RenderingLibrary:
    @staticmethod
    def create_render_target2d(world, width, height, format):
        return Texture(numpy.zeros((height, width, 4), numpy.uint8))

    @staticmethod
    def import_file_as_texture2d(world, filename):
        with Image.open(filename) as image:
            return Texture(numpy.array(image.convert("RGBA")))

    @staticmethod
    def begin_draw_canvas_to_render_target(world, target):
        return Canvas(target), Vector2D(float(target.pixels.shape[1]), float(target.pixels.shape[0])), "context"

    @staticmethod
    def end_draw_canvas_to_render_target(world, context):
        assert context == "context"

    @staticmethod
    def read_render_target_pixel(world, target, x, y):
        return SimpleNamespace(**dict(zip("rgba", target.pixels[y, x].tolist(), strict=True)))

    @staticmethod
    def release_render_target2d(target):
        target.pixels = None


EditorActorSubsystem = SimpleNamespace(get_all_level_actors=lambda: actors, get_selected_level_actors=list)
UnrealEditorSubsystem = SimpleNamespace(get_editor_world=object)
BlendMode = SimpleNamespace(BLEND_OPAQUE=0)
TextureFilter = SimpleNamespace(TF_NEAREST=0)
TextureRenderTargetFormat = SimpleNamespace(RTF_RGBA8=2)
ScopedEditorTransaction = nullcontext
log_warning = warnings.append


def get_editor_subsystem(subsystem):
    return subsystem


def LinearColor(r, g, b, a):
    return r, g, b, a


def log(text):
    pass
