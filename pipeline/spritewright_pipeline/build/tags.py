"""Splits an animation by its tags into the animations of a sheet."""

from collections.abc import Iterator, Sequence
from itertools import count, islice

from spritewright.atlas import Clip
from spritewright.formats.animation import Tag
from spritewright.formats.limits import MAX_FRAMES, check_count


def split_by_tags(clip: Clip, tags: Sequence[Tag], is_member: bool) -> list[Clip]:
    """In an atlas the tag walk of hero is hero/walk. Frames with no tag keep the sprite's name.

    A clip lists its frames as they are shown, since engines know no ping-pong or count of repeats.
    """
    if not tags:
        return [clip]
    clips, room = dict[str, Clip](), MAX_FRAMES
    for wanted, played, loop in _parts(clip, tags, is_member):
        order = list(islice(played, room + 1))
        room -= len(order)
        check_count(MAX_FRAMES - room, MAX_FRAMES, "frames in all its tags, with their repeats")
        # Aseprite lets tags share a name.
        names = (f"{wanted} ({number})" if number > 1 else wanted for number in count(1))
        name = next(one for one in names if one not in clips)
        frames, seconds = [clip.frames[i] for i in order], [clip.seconds[i] for i in order]
        clips[name] = Clip(name, frames, seconds, loop, clip.anchor)
    return list(clips.values())


def _parts(
    clip: Clip, tags: Sequence[Tag], is_member: bool
) -> Iterator[tuple[str, Iterator[int], bool]]:
    """Each with its name, its frames, and whether it loops."""
    for tag in tags:
        name = f"{clip.name}/{tag.name}" if is_member else tag.name
        is_the_sprites = tag.name in ("", clip.name.rpartition("/")[2])
        yield clip.name if is_the_sprites else name, tag.played(), clip.loop and not tag.repeats
    if untagged := set(range(len(clip.frames))).difference(*(tag.frames for tag in tags)):
        yield clip.name, iter(sorted(untagged)), clip.loop
