import io
import re
import zipfile

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.mail.message import sanitize_address
from hypothesis import given
from hypothesis import strategies as st

from surveys.common.spreadsheets.writing import write_xlsx
from surveys.invitations.addresses import clean_address
from surveys.invitations.rosters import read_addresses
from surveys.models import Mailing, Roster
from tests.mail import make_addresses
from tests.traces import dump_tables

ADDRESSES = ["a@example.org", "b.c@example.org"]


@pytest.fixture
def read(api, routes):
    def post(content, name="staff.csv"):
        file = SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)
        return api.post(f"{routes}roster/", {"file": file}, format="multipart")

    return post


@pytest.mark.parametrize(
    "content",
    [
        "name,email\nA,a@example.org\nB,b.c@example.org\n",
        "\ufeffStaff list\r\n\r\nName;E-Mail\r\nA;a@example.org\r\n;\r\nB;b.c@example.org\r\n",
        "a@example.org\nb.c@example.org",
        write_xlsx({"Staff": [["Email"], *([f"{address}_x000D_\n"] for address in ADDRESSES)]}),
        "Who\tContact\nA\tA@Example.ORG\nB\tmailto:b.c@example.org\n".encode("utf-16"),
        'Email,Manager email\n"A, Dr <a@example.org>",m@example.org\n b.c@example.org ,\n',
        write_xlsx({"Staff": [["Staff"], [], ["No", "Email address"], *enumerate(ADDRESSES)]}),
    ],
    ids=["clean", "excel", "bare", "line ends", "utf-16", "names", "workbook"],
)
def test_a_roster_as_people_save_it_gives_the_same_addresses(read, content):
    reading = read(content).json()
    assert reading["addresses"] == ADDRESSES
    assert [row["text"] for row in reading["left_out"]] in ([], ["Who, Contact"])


def test_every_row_that_gets_no_mail_is_listed_with_its_cause(read, api, routes, mail_server):
    api.post(f"{routes}mail/", {"addresses": make_addresses(5)})
    cells = ["a@example.org", "A@example.org", "b@example", "nobody", "", "person1@example.org"]
    cells.append("c@example.org d@example.org")

    reading = read("name,email\n" + "".join(f"x,{cell}\n" for cell in cells)).json()

    assert reading["addresses"] == ["a@example.org"]
    assert [(row["row"], row["text"], row["reason"]) for row in reading["left_out"]] == [
        (3, "A@example.org", "Repeats row 2."),
        (4, "b@example", "Not a valid address."),
        (5, "nobody", "Not an address: it has no @."),
        (6, "", "Has no address."),
        (7, "person1@example.org", "Already invited."),
        (8, cells[-1], "Has more than one @. Give each address a row of its own."),
    ]


def test_a_mistyped_first_address_is_not_taken_for_a_title_in_silence(read):
    assert read("a.example.org\nb@example.org").json()["left_out"][0]["text"] == "a.example.org"


def test_the_admin_shows_the_list_before_it_saves_anything(owner_client, pages, mail_server):
    lines = [*make_addresses(5), *(f"<b>wrong{number}" for number in range(150))]
    before = dump_tables()

    file = SimpleUploadedFile("staff.csv", "\n".join(lines).encode())
    page = owner_client.post(f"{pages}roster/", {"file": file}).text

    assert dump_tables() == before
    assert "5 addresses found" in page
    assert len(set(re.findall(r"&lt;b&gt;wrong\d+", page))) == 150


@pytest.mark.parametrize(
    ("extra", "cause"),
    [("person0@example.org", "Row 6.*Repeats row 1"), ("x@y\r\nBcc: z", "Row 6.*Not a valid")],
)
def test_one_bad_address_refuses_the_whole_list(api, routes, mail_server, extra, cause):
    response = api.post(f"{routes}mail/", {"addresses": [*make_addresses(5), extra]})
    assert re.search(cause, response.json()["detail"])
    assert not Roster.objects.exists()
    assert api.get(routes).json()["invited"] == 0


def test_a_list_below_the_smallest_group_cannot_be_sent(owner_client, pages, mail_server):
    fields = {"addresses": "\n".join(make_addresses(4)), "subject": "Hello"}
    page = owner_client.post(f"{pages}mail/", fields).text
    assert "at least 5 people" in page
    assert "Send 4" not in page
    assert not Mailing.objects.exists()


def test_sending_the_same_form_twice_mails_once(owner_client, pages, mail_server):
    fields = {"addresses": "\r\n".join(make_addresses(5)), "subject": "Hello"}
    assert owner_client.post(f"{pages}mail/", fields).status_code == 302
    assert "Already invited" in owner_client.post(f"{pages}mail/", fields).text
    assert Mailing.objects.get().total == 5


def make_bomb():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(60 * 2**20))
    return file.getvalue()


@pytest.mark.parametrize(
    ("make", "status", "cause"),
    [
        (lambda: "name,team\nA,Web\n", 400, 'No column is named "email"'),
        (lambda: b"a" * (10 * 2**20 + 1), 400, "limit of 10 MB"),
        (lambda: b"a" * (21 * 2**20), 413, "limit of 10 MB"),
        (make_bomb, 400, "unpacks to more"),
        (lambda: "email\n" + "x\n" * 200_001, 400, "at most 100,000"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused_with_its_cause(read, make, status, cause):
    response = read(make())
    assert response.status_code == status
    assert cause in response.json()["detail"]


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("O’Neil+x@example.org", "o'neil+x@example.org"),
        ("a@bücher.example", "a@xn--bcher-kva.example"),
        ("a@straße.example", "a@xn--strae-oqa.example"),
        ("Ann Lee (ann@uni.example) <ann@uni.example>", "ann@uni.example"),
        ("Ann Lee (Ann@uni.example)", "ann@uni.example"),
        ("ann@uni.example (Ann Lee)", "ann@uni.example"),
        ("Ann Lee [mailto:ann@uni.example]", "ann@uni.example"),
        ("ann@uni.example<mailto:ann@uni.example>;", "ann@uni.example"),
        ("'carl@uni.example'", "carl@uni.example"),
        ("‘carl@uni.example’", "carl@uni.example"),
        ("Ann Lee (bob@uni.example) <ann@uni.example>", None),
        ("ann lee@uni.example", None),
        ("jürgen@example.org", None),
        ("a..b@example.org", None),
        ("a@127.0.0.1", None),
        ('"a b"@example.org', None),
        ("=?utf-8?q?b=0A?=@example.org", None),
        ("a" * 250 + "@example.org", None),
    ],
)
def test_an_address_has_one_spelling_or_none(text, address):
    assert clean_address(text) == address


@given(st.text("ab.=?'+-_{%/ \"<(\n", min_size=1, max_size=8))
def test_an_accepted_address_is_mailed_as_it_stands(mailbox):
    address = clean_address(f"{mailbox}@example.org")
    assert address is None or sanitize_address(address, "utf-8") == address


THREE = ["a@example.org", "b@example.org", "c@example.org"]


@pytest.mark.parametrize(
    "content",
    [
        "a@example.org; b@example.org; c@example.org\r\n",
        "a@example.org,b@example.org,c@example.org",
        "a@example.org b@example.org\nc@example.org",
        "Alpha, A <a@example.org>; Beta, B <b@example.org>; Gamma, C <c@example.org>\r\n",
        '"Alpha; A" <a@example.org>, "b@example.org" <b@example.org>, C <c@example.org>',
        "Alpha, A <a@example.org>\nB <b@example.org>\n'c@example.org' <c@example.org>\n",
        "Alpha, A (a@example.org) <a@example.org>; 'b@example.org'; 'C' <c@example.org>",
        "a@example.org; b@example.org;\nc@example.org;\n",
        '"name" "email"\n"1" "A" "a@example.org"\n"2" "B" "b@example.org"\n"3" "C" "c@example.org"',
    ],
)
def test_a_list_from_a_mail_program_or_from_r_gives_every_address(read, content):
    reading = read(content, "list.txt").json()
    assert (reading["addresses"], reading["left_out"]) == (THREE, [])


def test_a_mistyped_address_in_a_list_is_named(read):
    reading = read("a@example.org; b.example.org; c@example.org").json()
    assert [row["text"] for row in reading["left_out"]] == ["b.example.org"]
    assert reading["addresses"] == ["a@example.org", "c@example.org"]


def test_unusual_letters_and_invisible_marks_are_read(read):
    reading = read("email\na@Straße.example\n\u200bb@example.org\u200e\nc@bücher.example\n").json()
    assert reading["addresses"] == [
        "a@xn--strae-oqa.example",
        "b@example.org",
        "c@xn--bcher-kva.example",
    ]


MANAGED = "Name,Employee Email,Manager Email\nZ,,m@example.org\n" + "".join(
    f"X,{address},m{number}@example.org\n" for number, address in enumerate(THREE)
)


def test_the_column_that_was_read_is_named_and_another_can_be_chosen(read, api, routes):
    reading = read(MANAGED).json()
    assert (reading["column"], reading["addresses"]) == ("Employee Email", THREE)
    assert reading["columns"] == ["Employee Email", "Manager Email"]
    assert reading["left_out"] == [{"row": 2, "text": "", "reason": "Has no address."}]

    def choose(column):
        fields = {"file": SimpleUploadedFile("staff.csv", MANAGED.encode()), "column": column}
        return api.post(f"{routes}roster/", fields, format="multipart").json()

    assert choose("Manager Email")["addresses"][0] == "m@example.org"
    assert '"Employee Email", "Manager Email"' in choose("Name")["detail"]


def test_two_columns_without_names_are_not_taken_for_one_list(read):
    reading = read("a@example.org,m@example.org\nb@example.org,m@example.org\n").json()
    assert (reading["column"], reading["addresses"]) == ("Column 1", THREE[:2])
    assert "Check that the right one was read" in reading["notes"][0]


def test_the_page_takes_pasted_text_and_offers_its_other_column(owner_client, pages, mail_server):
    first = owner_client.post(f"{pages}roster/", {"text": MANAGED.replace(",", "\t")})
    assert "“Employee Email”" in first.text
    fields = {"kept": first.context["kept"], "column": "Manager Email"}
    assert "m2@example.org" in owner_client.post(f"{pages}roster/", fields).context["addresses"]

    refused = owner_client.post(f"{pages}roster/", {"text": "Nobody at all"}).text
    assert 'role="alert"' in refused
    assert ">Nobody at all</textarea>" in refused


def test_rows_that_a_filter_hides_are_left_out_with_a_note(read):
    workbook = openpyxl.Workbook()
    for row in ["email", *make_addresses(10)]:
        workbook.active.append([row])
    for number in (2, 5, 6, 11):
        workbook.active.row_dimensions[number].hidden = True
    workbook.save(file := io.BytesIO())

    reading = read(file.getvalue(), "staff.xlsx").json()

    assert reading["addresses"] == [make_addresses(10)[place] for place in (1, 2, 5, 6, 7, 8)]
    assert reading["notes"][0].startswith("4 rows are hidden or filtered out")


def test_bare_pairs_of_addresses_are_columns_whether_pasted_or_not_and_can_all_be_taken():
    pairs = "a@example.org,boss@example.org\nb@example.org,boss@example.org\n"
    for source in (
        read_addresses(pairs),
        read_addresses(file=SimpleUploadedFile("staff.txt", pairs.encode())),
    ):
        first, *_ = source.columns.values()
        assert [cell for _, cell in first] == ["a@example.org", "b@example.org"]
        assert len(source.columns["All columns"]) == 4
    assert len(read_addresses(pairs.replace(",", ", ")).columns[""]) == 4
