"""Every fact that a program may rely on, one to a line. A release's facts must stay among them."""

import inspect
import json
import re
import subprocess
import sys
import tempfile

from harness import BLITCTL, BLITD, BUILD, ROOT, wire

sys.path.insert(0, str(ROOT / "src/python"))
import blitd  # noqa: E402

COMPILERS = {"64": "aarch64-linux-gnu-gcc", "32": "arm-linux-gnueabihf-gcc"}


def output(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def protocol():
    spec = wire.PROTOCOL
    for group in "requests", "events", "primitives":
        for message in getattr(spec, group):
            yield f"{group} {message.id} {message.name}"
            for place, field in enumerate((spec.paint if message.painted else []) + message.fields):
                yield f"{group} {message.name} {place} {field.name} {field.type}"
    for enum in spec.enums.values():
        yield from (f"enum {enum.name} {entry.name} {entry.value}" for entry in enum.entries)
    for format in spec.formats:
        yield f"format {format.name} {format.fourcc:#x} {format.bits}"
    for each in spec.properties:
        yield f"property {each.id} {each.name} {each.key} {each.type} {each.default}"
        yield from (f"property {each.name} of {kind}" for kind in each.kinds)
        if each.animates:
            yield f"property {each.name} animates"


def symbols():
    for library in "client/libblitd.so", "image/libblitd-image.so":
        yield from output("nm", "-D", "--defined-only", "--just-symbols",
                          BUILD / "src" / library).split()


def declarations():
    """Prototypes, enumerators and the offsets of members, as compilers see the headers."""
    for bits, compiler in COMPILERS.items():
        with tempfile.TemporaryDirectory() as folder:
            output(compiler, "-g", "-fno-eliminate-unused-debug-types", "-aux-info", "prototypes",
                   f"-I{BUILD}/protocol", "-x", "c", "-c", ROOT / "include/blitd-image.h",
                   "-o", "types", cwd=folder)
            dump = output("readelf", "--debug-dump=info", "types", cwd=folder)
            with open(f"{folder}/prototypes") as file:
                yield from re.findall(r"extern (.*\bblitd_\w+ \(.*);", file.read())
        owner = ""
        for tag, body in re.findall(r"\(DW_TAG_(\w+)\)\n((?: +<\w+> +DW_AT.*\n)*)", dump):
            values = dict(re.findall(r"DW_AT_(\w+) *: (?:.*: )?(.*)", body))
            if tag.endswith("_type"):
                owner = values.get("name", "")
                if owner in FIXED_STRUCTS and "byte_size" in values:
                    yield f"{bits}-bit sizeof {owner} {values['byte_size']}"
            elif tag == "member" and owner.startswith("blitd"):
                yield f"{bits}-bit {owner}.{values['name']} {values['data_member_location']}"
            elif tag == "enumerator":
                yield f"{values['name']} {values['const_value']}"


# Programs make arrays of these, or hold them for the library to fill.
FIXED_STRUCTS = {"blitd_rect", "blitd_pixels", "blitd_keyframe", "blitd_stop", "blitd_gradient",
                 "blitd_image_info"}


def python():
    def parameters(name, function):
        for place, each in enumerate(inspect.signature(function).parameters.values()):
            yield f"{name} {'*' if each.kind == each.KEYWORD_ONLY else place} {each.name}"

    for name in blitd.__all__:
        thing = getattr(blitd, name)
        yield name
        if inspect.isfunction(thing):
            yield from parameters(name, thing)
        elif inspect.isclass(thing):
            yield from (f"{name}.{field}" for field in getattr(thing, "__annotations__", {})
                        if field[0] != "_")
            for base in thing.__mro__[1:]:
                if base.__name__ in blitd.__all__:
                    yield f"{name} is {base.__name__}"
            for member, value in inspect.getmembers(thing):
                inherited = any(hasattr(base, member) for base in (tuple, Exception))
                if member[0] != "_" and not inherited:
                    yield f"{name}.{member}"
                if inspect.isfunction(value) and (member[0] != "_" or member == "__init__"):
                    yield from parameters(f"{name}.{member}", value)


def command_lines(daemon):
    yield from (f"blitd {word}" for word in re.findall(r"^  (--[\w-]+)", output(BLITD, "--help"),
                                                       re.MULTILINE))
    usage = output(BLITCTL, "--help")
    yield from (f"blitctl {word}" for word in re.findall(r"--\w+", usage.split("\n\n")[0]))
    for command, rest in re.findall(r"^  ([a-z]\w*)(.*)\n      \S", usage, re.MULTILINE):
        yield f"blitctl {command}"
        yield from (f"blitctl {command} {key}" for key in re.findall(r"[a-z-]+=|--[a-z-]+", rest))

    def keys(path, value):
        if isinstance(value, dict):
            for key, inner in value.items():
                yield from keys(f"{path}.{key}", inner)
        elif isinstance(value, list):
            for inner in value:
                yield from keys(f"{path}[]", inner)
        else:
            yield f"{path} {'number' if type(value) in (int, float) else type(value).__name__}"

    daemon.ctl("run", "-", input="surface s 1 1\nsprite a s\nbox b\ntext c ''\n")
    for command in "status", "list", "modes":
        yield from keys(f"json {command}", json.loads(daemon.ctl(command, "--json").stdout))


def facts(daemon):
    """By the name of the file that holds a release's."""
    sources = dict(protocol=protocol(), symbols=symbols(), declarations=declarations(),
                   python=python(), commands=command_lines(daemon))
    return {name: sorted(set(lines)) for name, lines in sources.items()}
