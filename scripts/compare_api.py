"""Compares two descriptions of quadpass's API. scripts/check-api makes them, and runs this.

Each description is reduced to *promises*: facts on which a program may rely, such as "Shape::new
has this signature" or "Shape implements Hash". Every promise of the old version must be one of
the new, and the new may make more.

Signatures must be the same but for the names of parameters, generics and lifetimes, and for the
private module in which a type is defined. So a change that is harmless, such as a looser bound,
is refused too. The values of constants are not compared, since a release may raise a limit.

Usage: compare_api.py OLD_FOLDER NEW_FOLDER
"""

import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Json = Any

# rustdoc lists these traits, but a program on stable Rust cannot name them.
UNSTABLE_TRAITS = {"Freeze", "UnsafeUnpin", "TrivialClone"}

# Their types and traits are in the API, so a program must use the same versions as quadpass.
PUBLIC_DEPENDENCIES = {"bytemuck", "image", "ndarray"}


@dataclass(frozen=True)
class Promise:
    """A fact in words, and its details as JSON. Where it was made is no part of it."""

    words: str
    details: str = ""
    place: str = field(default="", compare=False)


def promise(item: Json, words: str, details: Json = None) -> Promise:
    span = item["span"]
    place = f"{span['filename']}:{span['begin'][0]}" if span else ""
    return Promise(words, json.dumps(details, sort_keys=True), place)


def kind_of(item: Json) -> tuple[str, Json]:
    """What an item is, such as "struct", and what rustdoc says of it."""
    [(kind, inner)] = item["inner"].items()
    return kind, inner


def is_exhaustive(item: Json) -> bool:
    return "non_exhaustive" not in json.dumps(item["attrs"])


def ids_in(node: Json) -> Iterator[int]:
    """The id of each type or trait that `node` mentions."""
    if isinstance(node, dict):
        if "id" in node:
            yield node["id"]
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            yield from ids_in(child)


def trait_in(bound: Json) -> int | None:
    """The id of the trait that a bound asks for. A bound by a lifetime has none."""
    return bound["trait_bound"]["trait"]["id"] if "trait_bound" in bound else None


def numbered(generics: Json, outer: dict[str, Json]) -> dict[str, Json]:
    """Adds to `outer` a number for each generic parameter, to stand in for its name."""
    renames = dict(outer)
    for parameter in generics["params"]:
        renames[parameter["name"]] = f"#{len(renames)}"
    return renames


class Api:
    """One JSON file of rustdoc's. Its items refer to one another by numbers, their ids."""

    def __init__(self, file: Path, older: "Api | None" = None) -> None:
        self.crate = json.loads(file.read_text(encoding="utf-8"))
        # Each path by which a program can name an item.
        self.public = dict(self.exports(self.crate["root"], "quadpass"))
        # One name for each item. If it has several, one that the older version had comes first.
        known = older.public if older else {}
        self.names: dict[int, str] = {}
        for path in sorted(self.public, key=lambda path: (path not in known, path)):
            self.names.setdefault(self.public[path], path)

    def item(self, id: int) -> Json:
        return self.crate["index"].get(str(id))

    def exports(self, module: int, prefix: str) -> Iterator[tuple[str, int]]:
        """The path and the id of everything public in a module, and in those within it."""
        for id in self.item(module)["inner"]["module"]["items"]:
            name = self.item(id)["name"]
            kind, inner = kind_of(self.item(id))
            if kind == "use" and inner["is_glob"]:
                yield from self.exports(inner["id"], prefix)
                continue
            if kind == "use":
                name = inner["name"]
                id = inner["id"]
            yield f"{prefix}::{name}", id
            if self.item(id) and "module" in self.item(id)["inner"]:
                yield from self.exports(id, f"{prefix}::{name}")

    def is_private(self, id: int) -> bool:
        """Whether this is an item of quadpass's that no program can name."""
        summary = self.crate["paths"].get(str(id))
        is_ours = summary is None or summary["crate_id"] == 0
        return is_ours and id not in self.names

    def name(self, id: int) -> str:
        if self.is_private(id):
            return "(private)"
        return self.names.get(id) or "::".join(self.crate["paths"][str(id)]["path"])

    def in_brief(self, of: Json) -> str:
        """Enough of a type for a message."""
        [(kind, inner)] = of.items()
        match kind:
            case "resolved_path":
                return self.name(inner["id"])
            case "primitive":
                return inner
            case "array":
                return f"[{self.in_brief(inner['type'])}; {inner['len']}]"
            case "tuple":
                return f"({', '.join(map(self.in_brief, inner))})"
            case "borrowed_ref":
                return f"&{self.in_brief(inner['type'])}"
        return "_"

    def plain(self, node: Json, renames: dict[str, Json]) -> Json:
        """A type or a bound, with names for ids and with `renames` applied."""
        if isinstance(node, str):
            return renames.get(node, node)
        if isinstance(node, list):
            return [self.plain(child, renames) for child in node]
        if not isinstance(node, dict):
            return node
        if node == {"generic": "Self"}:
            return renames.get("Self", node)
        if "id" in node:
            return [self.name(node["id"]), self.plain(node["args"], renames)]
        return {key: self.plain(child, renames) for key, child in node.items()}

    def promises(self) -> Iterator[Promise]:
        for path, id in self.public.items():
            if self.item(id):
                yield from self.of_item(self.item(id), path, {})
            else:
                yield Promise(f"{path} is another crate's {self.crate['paths'][str(id)]['path']}")
        for item in self.crate["index"].values():
            if "impl" in item["inner"]:
                yield from self.of_impl(item)

    def of_item(
        self, item: Json, path: str, renames: dict[str, Json], owner: Json = None
    ) -> Iterator[Promise]:
        """What one item promises. A member of an impl has that impl's header as its `owner`."""
        kind, inner = kind_of(item)
        generics = None
        if isinstance(inner, dict) and "generics" in inner:
            renames = numbered(inner["generics"], renames)
            generics = self.plain(inner["generics"], renames)

        details = None
        match kind:
            case "function":
                details = self.signature(inner, renames)
                if inner["header"]["is_const"]:
                    yield promise(item, f"{path} is const", owner)
            case "constant" | "assoc_const" | "assoc_type" | "static" | "type_alias":
                details = self.plain(inner["type"], renames)
                for bound in inner.get("bounds", []):
                    yield promise(item, f"a bound on {path}", self.plain(bound, renames))
            case "struct" | "variant":
                yield from self.of_fields(item, path, renames)
            case "enum":
                yield from self.of_variants(item, path, renames)
            case "trait":
                yield from self.of_trait(item, path, renames)
            case "module" | "macro":
                pass
            case _:
                sys.exit(f"compare_api.py cannot compare {path}, which is a {kind}")
        yield promise(item, f"the {kind} {path}", [owner, generics, details])

    def signature(self, function: Json, renames: dict[str, Json]) -> Json:
        inputs = function["sig"]["inputs"]
        return {
            "is_method": any(name == "self" for name, _ in inputs),
            "inputs": [self.plain(of, renames) for _, of in inputs],
            "output": self.plain(function["sig"]["output"], renames),
            "header": {**function["header"], "is_const": None},
        }

    def of_fields(self, item: Json, path: str, renames: dict[str, Json]) -> Iterator[Promise]:
        """The fields of a struct, or of an enum's variant."""
        form = kind_of(item)[1]["kind"]
        if isinstance(form, str):
            ids = []
            has_private = False
        elif "tuple" in form:
            ids = [id for id in form["tuple"] if id is not None]
            has_private = None in form["tuple"]
        else:
            [named] = form.values()
            ids = named["fields"]
            has_private = named["has_stripped_fields"]

        fields = [self.item(id) for id in ids]
        for member in fields:
            of = self.plain(member["inner"]["struct_field"], renames)
            yield promise(member, f"the field {path}.{member['name']}", of)
        # A program can then build one, or take one apart, so even a new field would break it.
        if is_exhaustive(item) and not has_private:
            names = sorted(member["name"] for member in fields)
            yield promise(item, f"{path} has exactly the fields {names}")

    def of_variants(self, item: Json, path: str, renames: dict[str, Json]) -> Iterator[Promise]:
        variants = [self.item(id) for id in item["inner"]["enum"]["variants"]]
        # If no variant has fields, `as` turns each into its number.
        can_be_cast = all(kind_of(variant)[1]["kind"] == "plain" for variant in variants)
        number = 0
        for variant in variants:
            name = f"{path}::{variant['name']}"
            yield from self.of_item(variant, name, renames)
            if given := kind_of(variant)[1]["discriminant"]:
                number = int(given["value"])
            if can_be_cast:
                yield promise(variant, f"{name} as an integer is {number}")
            number += 1
        if is_exhaustive(item) and not item["inner"]["enum"]["has_stripped_variants"]:
            names = sorted(variant["name"] for variant in variants)
            yield promise(item, f"{path} has exactly the variants {names}")

    def of_trait(self, item: Json, path: str, renames: dict[str, Json]) -> Iterator[Promise]:
        trait = item["inner"]["trait"]
        required = []
        for member in map(self.item, trait["items"]):
            yield from self.of_item(member, f"{path}::{member['name']}", renames)
            kind, inner = kind_of(member)
            default = {"function": "has_body", "assoc_const": "value", "assoc_type": "type"}[kind]
            if not inner[default]:
                required.append(member["name"])
        for bound in self.supertraits(trait):
            names = ", ".join(map(self.name, ids_in(bound)))
            yield promise(item, f"{path} implies {names}", self.plain(bound, renames))
        if trait["is_dyn_compatible"]:
            yield promise(item, f"dyn {path} is a type")
        if not self.is_sealed(trait):
            details = [trait["is_unsafe"], self.plain(trait["bounds"], renames)]
            yield promise(item, f"{path} is implemented with just {sorted(required)}", details)

    def is_sealed(self, trait: Json) -> bool:
        """Whether a private supertrait, however far up, keeps programs from implementing it."""
        for bound in trait["bounds"]:
            id = trait_in(bound)
            if id is None:
                continue
            if self.is_private(id):
                return True
            if id in self.names and self.is_sealed(self.item(id)["inner"]["trait"]):
                return True
        return False

    def supertraits(self, trait: Json) -> Iterator[Json]:
        """A trait's public supertraits, with those that it has by way of a private one."""
        for bound in trait["bounds"]:
            id = trait_in(bound)
            if id is None or not self.is_private(id):
                yield bound
            elif self.item(id):
                yield from self.supertraits(self.item(id)["inner"]["trait"])

    def of_impl(self, item: Json) -> Iterator[Promise]:
        impl = item["inner"]["impl"]
        # What follows from a blanket impl, as Into does from From, holds while its cause does.
        if impl["blanket_impl"] or impl["is_negative"]:
            return
        if any(map(self.is_private, ids_in([impl["for"], impl["trait"]]))):
            return

        renames = numbered(impl["generics"], {})
        renames["Self"] = self.plain(impl["for"], renames)
        header = [self.plain(impl[part], renames) for part in ("generics", "trait", "for")]
        subject = self.in_brief(impl["for"])
        members = [self.item(id) for id in impl["items"]]

        if impl["trait"]:
            trait = self.name(impl["trait"]["id"])
            if trait.split("::")[-1] in UNSTABLE_TRAITS:
                return
            yield promise(item, f"an impl of {trait} for {subject}", header)
            # The trait settles the signatures of the rest.
            members = [member for member in members if "assoc_type" in member["inner"]]
        for member in members:
            yield from self.of_item(member, f"{subject}::{member['name']}", renames, header)


def manifest_promises(folder: Path) -> Iterator[Promise]:
    """The features, what each turns on, and the versions of crates whose types are in the API."""
    metadata = json.loads((folder / "metadata.json").read_text(encoding="utf-8"))
    [package] = [found for found in metadata["packages"] if found["name"] == "quadpass"]
    features = package["features"]
    features.pop("unstable-lab", None)

    for feature in features:
        yield Promise(f"the feature {feature}")
        reached = [feature]
        for name in reached:
            for implied in features[name]:
                if implied in features and implied not in reached:
                    reached.append(implied)
                    yield Promise(f"the feature {feature} turns on {implied}")

    for dependency in package["dependencies"]:
        if dependency["name"] in PUBLIC_DEPENDENCIES and dependency["kind"] is None:
            # Versions are compatible if they agree up to the first number that is not 0.
            major, _, rest = dependency["req"].lstrip("^").partition(".")
            series = f"0.{rest.partition('.')[0]}" if major == "0" else major
            yield Promise(f"the types of {dependency['name']} are those of version {series}")


def main() -> None:
    old_folder, new_folder = map(Path, sys.argv[1:])
    promised = set(manifest_promises(old_folder))
    # Each broken promise, with the features under which it is broken.
    broken: dict[Promise, list[str]] = {}
    for lost in promised - set(manifest_promises(new_folder)):
        broken[lost] = []

    for file in sorted((old_folder / "api").iterdir()):
        old = Api(file)
        new = Api(new_folder / "api" / file.name, older=old)
        made = set(old.promises())
        promised |= made
        for lost in made - set(new.promises()):
            broken.setdefault(lost, []).append(file.stem)

    for lost in sorted(broken, key=lambda lost: lost.words):
        print(f"gone or changed: {lost.words}", file=sys.stderr)
        if lost.place:
            print(f"    in the release at {lost.place}", file=sys.stderr)
        if broken[lost]:
            print(f"    with the features: {'; '.join(broken[lost])}", file=sys.stderr)
    if broken:
        sys.exit(f"{len(broken)} of the release's {len(promised)} promises are broken")
    print(f"all {len(promised)} promises are kept")


if __name__ == "__main__":
    main()
