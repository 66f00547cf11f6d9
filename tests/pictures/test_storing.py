"""What becomes of a picture that an owner sends."""

import hashlib
import io
from base64 import b64decode
from unittest.mock import patch

from PIL import Image

from surveys.definition.pictures import MAX_PICTURE_BYTES, MAX_PICTURES
from tests.pictures.drawing import draw, make_picture, to_address

SURVEYS = "/api/v1/surveys/"
PETS = {"key": "pet", "text": "Your pet", "kind": "background", "choices": ["Cat", "Dog"]}


def create(api, *pictures, **fields):
    return api.post(SURVEYS, {"title": "T", "questions": [PETS | {"pictures": pictures}], **fields})


def read_pictures(reply):
    return reply.json()["questions"][0]["pictures"]


def test_only_the_pixels_are_kept_upright_and_small_and_saving_again_changes_nothing(api):
    exif = Image.Exif()
    exif[0x010E], exif[0x0112] = "taken at home", 6  # Its description, and a quarter turn.
    photo = draw("red", (1200, 800), "JPEG", exif=exif) + b"<script>alert(1)</script>"
    tagged = draw("blue", kind="WEBP", exif=exif)

    stored = read_pictures(
        create(
            api,
            {"image": to_address(photo, "jpeg"), "alt": "A cat"},
            {"image": to_address(tagged, "webp"), "alt": "A dog", "beside": "Dog"},
        )
    )

    files = [b64decode(each["image"].removeprefix("data:image/webp;base64,")) for each in stored]
    assert [Image.open(io.BytesIO(each)).size for each in files] == [(267, 400), (200, 300)]
    assert not any(b"home" in each or b"script" in each for each in files)
    assert read_pictures(create(api, *stored)) == stored


def test_forms_in_any_language_hash_a_picture_only_once(client, make_survey):
    german = {"de": {"questions": {"pet": {"choices": ["Katze", "Hund"]}}}}
    questions = [PETS | {"pictures": [make_picture("teal")]}, {"key": "bit", "text": "Bitten?"}]
    survey = make_survey(questions=questions, translations=german)
    (name,) = survey.get_pictures()

    with patch("surveys.definition.pictures.hashlib", wraps=hashlib) as hashing:
        for tag in ("en", "de"):
            assert name in client.get(f"{survey.url}own-coins/?lang={tag}").text
    assert not hashing.sha256.called


def test_a_bad_picture_is_refused_with_its_cause(api):
    good = make_picture("red")
    Image.new("1", (5000, 5000)).save(vast := io.BytesIO(), "PNG")
    svg = b"<svg xmlns='http://www.w3.org/2000/svg' onload='alert(1)'/>"
    damaged, too_vast = to_address(draw("red")[:200]), to_address(vast.getvalue())
    cases = [
        ([good | {"image": to_address(svg, "svg+xml")}], "SVG can carry a script"),
        ([good | {"image": to_address(svg, "webp")}], "SVG can carry a script"),
        ([good | {"image": "https://example.org/cat.png"}], "data: address"),
        ([good | {"image": damaged}], "damaged"),
        ([good | {"image": too_vast}], "16,000,000 pixels"),
        ([good | {"image": to_address(bytes(MAX_PICTURE_BYTES + 100))}], "limit of 5 MB"),
        # Every limit is checked before any picture is decoded, so the damage is not reached.
        ([good | {"image": damaged}, good | {"image": too_vast, "beside": "Cat"}], "pixels"),
        ([good | {"alt": ""}], "blank"),
        ([good | {"beside": "Fish"}], "none of its choices"),
        ([good, good], "two pictures"),
        ([good] * (MAX_PICTURES + 1), "100"),
    ]
    for pictures, cause in cases:
        reply = create(api, *pictures)
        assert (reply.status_code, cause in reply.text) == (400, True), cause


def test_what_a_picture_shows_keeps_its_translation_when_the_pictures_change_places(api):
    cat, dog = make_picture("red", beside="Cat"), make_picture("blue", beside="Dog")
    german = {"questions": {"pet": {"alts": ["Rot", "Blau"]}}}
    slug = create(api, cat, dog, translations={"de": german}).json()["slug"]

    edited = api.patch(f"{SURVEYS}{slug}/", {"questions": [PETS | {"pictures": [dog, cat]}]}).json()

    assert edited["translations"]["de"] == {"questions": {"pet": {"alts": ["Blau", "Rot"]}}}
    assert not edited["outdated_translations"]
