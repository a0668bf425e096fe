"""Drafts, locks and the screen surface."""

import os

import pytest

from harness import pixels, wire
from harness.client import Refused
from screens import BLUE, GREEN, RED, WHITE, assert_shows, fill, shown_surface


@pytest.fixture
def surface(client):
    return shown_surface(client, name="shared")


@pytest.fixture
def other(daemon, surface):
    """A second connection, whose id for the surface is `shared`."""
    other = daemon.connect()
    other.shared = other.new("find_surface", name="shared")
    return other


def test_a_draft_is_private_until_its_commit(client, surface, other):
    fill(client, surface, 0, 0, 8, 8, RED)
    with client.locked(surface) as draft:
        assert (draft == RED).all()
    with other.locked(other.shared) as draft:
        assert not draft.any()
    other.commit()
    assert_shows(client)


@pytest.mark.parametrize("drawn_by", ["batch", "lock"])
def test_where_two_drafts_overlap_the_later_commit_wins(client, surface, other, drawn_by):
    if drawn_by == "batch":
        fill(client, surface, 0, 0, 4, 4, RED)
    else:
        client.lock(surface).pixels[:4, :4] = RED
        client.unlock(surface, (0, 0, 4, 4))
    client.status()
    fill(other, other.shared, 2, 2, 6, 6, GREEN)
    other.commit()
    client.commit()
    assert_shows(client, (2, 2, 6, 6, GREEN), (0, 0, 4, 4, RED))


def test_an_outline_leaves_what_another_client_publishes_inside_it(client, surface, other):
    client.draw(surface, "rect", width=8, height=8, stroke=1, color=RED)
    client.status()
    fill(other, other.shared, 1, 1, 6, 6, GREEN)
    other.commit()
    client.commit()
    assert_shows(client, (0, 0, 8, 8, RED), (1, 1, 6, 6, GREEN))


def test_a_lock_reuses_its_mapping_and_shows_what_others_have_published(client, surface, other):
    assert client.lock(surface).fresh
    client.unlock(surface)
    client.commit()
    fill(other, other.shared, 0, 0, 8, 8, GREEN)
    other.commit()
    lock = client.lock(surface)
    assert not lock.fresh and (lock.pixels == GREEN).all()


def test_the_last_unlock_gives_up_the_mapping(client, surface):
    client.lock(surface).pixels[:] = RED
    client.unlock(surface, (0, 0, 8, 8), flags="last")
    client.commit()
    lock = client.lock(surface)
    assert lock.fresh and (lock.pixels == RED).all()


def test_only_the_named_rectangles_are_published(client, surface):
    client.lock(surface).pixels[:] = RED
    client.unlock(surface, (1, 1, 2, 2), (6, 6, 100, 100), (-2**31, 0, 2**31 - 1, 8))
    client.commit()
    client.create("sprite", surface=surface, x=20)
    client.commit()
    assert_shows(client, (1, 1, 2, 2, RED), (6, 6, 2, 2, RED), (21, 1, 2, 2, RED),
                 (26, 6, 2, 2, RED))


def test_writing_after_the_commit_changes_nothing_shown(client, surface):
    with client.locked(surface) as draft:
        draft[:] = RED
    client.commit()
    draft[:] = GREEN
    client.create("sprite", surface=surface, x=20)
    client.commit()
    assert_shows(client, (0, 0, 8, 8, RED), (20, 0, 8, 8, RED))


def test_a_commit_while_locked_is_refused_and_the_draft_discarded(client, surface):
    client.lock(surface).pixels[:] = RED
    assert client.refusal().error == "state"
    assert not client.lock(surface).pixels.any()


def test_discard_ends_a_lock(client, surface):
    client.lock(surface).pixels[:] = RED
    client.send("discard")
    client.commit()
    assert_shows(client)


def test_an_unlock_needs_a_lock(client, surface):
    client.unlock(surface, (0, 0, 1, 1))
    refusal = client.refusal()
    assert (refusal.error, refusal.request) == ("state", "unlock")


def test_a_second_lock_is_refused(client, surface):
    client.lock(surface)
    with pytest.raises(Refused) as refused:
        client.lock(surface)
    assert refused.value.event.error == "state"


def test_a_lock_in_a_failed_transaction_is_refused_with_that_failure(client, surface):
    client.draw(surface, "clear", blend=99)
    with pytest.raises(Refused) as refused:
        client.lock(surface)
    assert refused.value.event.field == client.refusal().field == "blend"


@pytest.mark.parametrize("size", [0, 1 << 20])
def test_shared_memory_cannot_be_resized(client, surface, size):
    lock = client.lock(surface)
    with pytest.raises(PermissionError):
        os.ftruncate(lock.file.fileno(), size)


def test_a_clip_lasts_until_the_transaction_ends(client, surface):
    client.draw(surface, "clip", x=2, y=2, width=2, height=2)
    client.draw(surface, "clear", color=RED)
    client.commit()
    fill(client, surface, 0, 0, 8, 1, GREEN)
    client.commit()
    assert_shows(client, (2, 2, 2, 2, RED), (0, 0, 8, 1, GREEN))


def test_a_blit_reads_the_draft_as_it_is_at_that_point(client, surface):
    source = client.surface(4, 4)
    client.draw(source, "clear", color=RED)
    client.draw(surface, "blit", surface=source, crop_width=4, crop_height=4, opacity=255,
                tint=0xffffffff, scale_x=1, scale_y=1)
    client.draw(source, "clear", color=BLUE)
    client.commit()
    assert_shows(client, (0, 0, 4, 4, RED))


def test_a_batch_too_long_for_one_slice_is_drawn_once(client):
    surface = client.surface(1024, 1024, "XRGB8888")
    client.create("sprite", surface=surface, x=-960, y=-976)
    client.send("draw", surface=surface, batch=wire.primitive("clear", color=0x08ffffff) * 30)
    client.commit()
    assert_shows(client, *[(0, 0, 64, 48, 0x08ffffff)] * 30)


@pytest.mark.parametrize("format", ["XRGB8888", "RGB565"])
def test_the_screen_surface_has_the_scanouts_pitch_and_format(start_daemon, format):
    client = start_daemon(mode="61x47", format=format, pitch=400).connect()
    screen = client.new("create_screen")
    client.create("sprite", surface=screen)
    lock = client.lock(screen)
    lock.pixels[46, 60] = pixels.narrow(WHITE, wire.FORMATS[format])
    client.unlock(screen, (60, 46, 1, 1))
    client.commit()

    for event in lock, client.outputs[0], client.picture("scanout"):
        assert (event.width, event.height, event.pitch) == (61, 47, 400)
        assert event.format == wire.FORMATS[format].fourcc
    for source in "scanout", "picture":
        pixels.assert_same(client.screenshot(source), pixels.picture(61, 47, (60, 46, 1, 1, WHITE)))
