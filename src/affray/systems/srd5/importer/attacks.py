"""An action with an attack roll, as an item of a sheet's `attacks`."""

from affray.systems.srd5.importer.prose import Prose, dice_in, number_in
from affray.systems.srd5.importer.saves import Item, read_save

_HEAD = (
    r"(?:melee|ranged|melee or ranged) (weapon |spell )?attack(?: roll)?: ?([+-] ?\d+)(?: to hit)?"
)
_TARGETS = {
    r"one prone creature": "prone",
    r"one willing creature, or a creature that is grappled<rest>restrained": "held",
    r"one (?:target|creature) grappled by <it>": "grappled",
}


def read_attack(prose: Prose, has_shield: bool) -> Item | None:
    """The item for an attack, or None if the text is no attack."""
    if not (head := prose.take(rf"^\W*{_HEAD}")):
        return None
    item: Item = {"to_hit": int(head[2].replace(" ", "")), "damage": "0", "reach": 0}
    item |= {"range": 0, "long_range": 0, "finesse": True, "times": 0}
    if head[1] == "spell ":
        item["magical"] = True
    _read_reach(prose, item)
    _read_damage(prose, item, has_shield)
    _read_grapple(prose, item)
    read_save(prose, item, ("save_damage", "save_type"))
    _read_other_riders(prose, item)
    return item


def lacks_its_head(prose: Prose) -> bool:
    """Whether a text is plainly an attack, but does not say of what kind or with what bonus."""
    return bool(prose.has(r"\bhit: ?\d|\d to hit\b(?! with)")) and not prose.has(_HEAD)


def read_grab(prose: Prose, attack: Item) -> Item | None:
    """A second item, for an attack that can take hold in place of its damage."""
    grab = prose.take(r"instead of dealing damage, <it> can grapple the target \(escape dc (\d+)\)")
    return grab and attack | {"damage": "0", "extra": "0", "grapple": int(grab[1])}


def _read_reach(prose: Prose, item: Item) -> None:
    if reach := prose.take(r"reach <feet>"):
        item["reach"] = max(5, int(reach[1]))  # a swarm's is 0, but no two share a cell here
    if distance := prose.take(r"ranged? (\d+)(?: ?ft)?(?:/(\d+))? ?(?:ft|feet)"):
        item |= {"range": int(distance[1]), "long_range": int(distance[2] or distance[1])}
    for pattern, only_on in _TARGETS.items():
        if prose.take(pattern):
            item["only_on"] = only_on
    if size := prose.take(r"one <size> or smaller (?:creature|target)"):
        item["largest_target"] = size[1]
    prose.take(r"one (?:target|creature)(?: in the swarm's space| not grappled by <it>)?")


def _read_damage(prose: Prose, item: Item, has_shield: bool) -> None:
    if not (hit := prose.take(r"hit: ?<dice> <type> damage")):
        prose.take("hit:")
        return
    item |= {"damage": dice_in(hit[1]), "type": hit[2]}
    two_hands = prose.take(
        r"<dice> \w+ damage (?:if|when) (?:used|wielded) with two hands(?: to make a melee attack)?"
    )
    if two_hands and not (has_shield or item["range"]):
        item["damage"] = dice_in(two_hands[1])
    if wounded := prose.take(r"<dice> \w+ damage if the swarm has half<rest>"):
        item |= {"swarm": True, "wounded_damage": dice_in(wounded[1])}
    # It is Enlarge, or the spell, that is then not played.
    prose.take_all(
        r"<dice> \w+ damage (?:while enlarged|with shillelagh)", r"\([^()]*with shillelagh\)"
    )
    if extra := prose.take(r"plus <dice> <type> damage"):
        item |= {"extra": dice_in(extra[1]), "extra_type": extra[2]}


def _read_grapple(prose: Prose, item: Item) -> None:
    if not (grapple := prose.take(r"\bgrappled \(escape dc (\d+)\)")):
        return
    item["grapple"] = int(grapple[1])
    if size := prose.take(r"<size> or smaller"):
        item["largest_held"] = size[1]
    if prose.take(r"\brestrained\b"):
        item["restrains"] = True
    if prose.take(r"\bblinded(?:, and at risk of suffocating)?"):
        item["blinds"] = True
    prose.take(r"until (?:this|the) grapple ends")
    if prose.take(r"<it> can automatically hit the target with <its> \w+"):
        item["sure_on_held"] = True
    if prose.take(
        r"<it> can't (?:\w+ ){1,5}?(?:another target|other targets)"
        r"|<it> isn't already \w+ a creature"
    ):
        item["holds"] = 1
    elif limbs := prose.take(
        r"<it> (?:has|doesn't have) <number> (?:\w+, each of which can grapple<rest>"
        r"|other creatures grappled)"
    ):
        item["holds"] = number_in(limbs[1])
    if ongoing := prose.take(
        r"takes <dice> <type> damage at the start of each of its turns"
    ) or prose.take(
        r"at the start of each of the target's turns, the target takes <dice> <type> damage"
    ):
        item |= {"ongoing": dice_in(ongoing[1]), "ongoing_type": ongoing[2]}


def _read_other_riders(prose: Prose, item: Item) -> None:
    prose.take_all(r"if the target is a (?:humanoid|creature other than an (?:elf or )?undead)")
    if prose.take(
        r"(?:if the poison damage reduces|a creature reduced)<rest>stable but poisoned<rest>"
    ):
        item["spares_life"] = True
    if prose.take(r"its hit point maximum is reduced by an amount equal to the damage taken"):
        item["drains"] = "life"
    elif prose.take(r"the target's hit point maximum is reduced<rest>necrotic<rest>regains<rest>"):
        item["drains"] = "blood"
    if "drains" in item:
        prose.take_all(
            r"(?:this|the) reduction lasts<rest>", r"the target dies if this effect<rest>"
        )
    if weak := prose.take(r"that has (\d+) hit points or fewer, it must[ ~]+or die"):
        item["slays"] = int(weak[1])
    if burning := prose.take(
        r"or a flammable object, it ignites\. until<rest>takes <dice> <type> damage at<rest>"
    ):
        item |= {"condition": "burning", "ongoing": dice_in(burning[1]), "ongoing_type": burning[2]}
    if web := prose.take(
        r"restrained by webbing\. as an action<rest>dc (\d+) strength check<rest>"
    ):
        item |= {"condition": "entangled", "dc": int(web[1])}
