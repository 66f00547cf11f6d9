from copy import deepcopy
from datetime import datetime, timedelta

from django.apps import apps
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, URLValidator
from django.db import models
from django.utils import timezone
from django.utils.crypto import get_random_string

from surveys import validators
from surveys.common.languages import MAX_TAG
from surveys.common.markup import validate_markdown
from surveys.definition.analyses.spec import Spec, clean_plan
from surveys.definition.ballot_layout import BallotLayout
from surveys.definition.fields import DEFINITION_FIELDS, FROZEN_FIELDS
from surveys.definition.mechanisms import DESIGNS, Throw
from surveys.definition.pictures import Picture
from surveys.definition.policies import CoarsenedRows, Policy, find_policy
from surveys.definition.question_rules import clean_questions
from surveys.definition.questionnaire import Questionnaire
from surveys.definition.questions import Question
from surveys.errors import Refused

MAX_MIN_GROUP = 1000
MAX_EXPECTED_RESPONSES = 100_000_000
LONGEST_RETENTION_DAYS = 36_500
RETENTION_WARNING = timedelta(days=14)
# These can take megabytes. Whoever only needs to know whether they changed reads `revision`.
LONG_FIELDS = ("questions", "translations", "outdated_translations")
MARKDOWN_FIELDS = ("introduction", "consent", "contact", "closing_message")


class State(models.TextChoices):
    DRAFT = "draft"
    SCHEDULED = "scheduled"
    OPEN = "open"
    PAUSED = "paused"
    CLOSED = "closed"


class RetentionState(models.TextChoices):
    """What has become of the responses. `DELETED` comes once the database's files are scrubbed."""

    KEPT = "kept"
    ENDING_SOON = "ending_soon"
    DELETING = "deleting"
    DELETED = "deleted"


def refuse_deleted_responses(wanted: str) -> Refused:
    """Make the refusal. It does not call the responses gone, since a full disk can delay that."""
    return Refused(
        "responses_deleted",
        f"This survey's retention period is over, so it gives no {wanted}. "
        "Its results, group tables and finished analyses stay.",
    )


def find_state(status: str, opens_at: datetime | None, closes_at: datetime | None) -> State:
    """Work out the state from the clock, so that a closing time holds while no worker runs."""
    now = timezone.now()
    if status != State.DRAFT and closes_at and closes_at <= now:
        return State.CLOSED
    if status == State.OPEN and opens_at and opens_at > now:
        return State.SCHEDULED
    return State(status)


def make_slug() -> str:
    """Make a slug of 49 random bits, without the characters that are misread from a screen."""
    return get_random_string(10, "23456789abcdefghjkmnpqrstuvwxyz")


class Survey(models.Model):
    class Results(models.TextChoices):
        LIVE = "live", "While it is open"
        AFTER_CLOSE = "after_close", "Only after closing"

    class Release(models.TextChoices):
        ROWS = "rows", "Totals and rows"
        TABLES = "tables", "Group totals only"

    class Access(models.TextChoices):
        LINK = "link", "Anyone with the link"
        INVITATION = "invitation", "Invited people, once each"

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="surveys")

    # The definition, which opening freezes.
    slug = models.CharField(
        max_length=50, unique=True, default=make_slug, validators=[validators.validate_slug]
    )
    title = models.CharField(max_length=200, validators=[validators.validate_one_line])
    questions = models.JSONField(default=list, blank=True)
    design = models.CharField(
        max_length=20, default="two-coin", choices=[(name, name) for name in DESIGNS]
    )
    min_group = models.PositiveIntegerField(
        "smallest group",
        default=5,
        validators=[MinValueValidator(1), MaxValueValidator(MAX_MIN_GROUP)],
    )
    results = models.CharField(max_length=20, choices=Results, default=Results.LIVE)
    release = models.CharField(max_length=20, choices=Release, default=Release.ROWS)
    access = models.CharField(max_length=20, choices=Access, default=Access.LINK)
    language = models.CharField(max_length=MAX_TAG, default="en")
    introduction = models.TextField(blank=True, max_length=10_000)
    consent = models.TextField(blank=True, max_length=20_000)
    own_coins = models.BooleanField(default=True)
    plan = models.JSONField(default=list, blank=True)
    holdout = models.BooleanField(default=False)
    # Counted from closing. After opening, only `analytics.retention` may shorten it.
    retention_days = models.PositiveIntegerField(
        null=True, blank=True, validators=[MaxValueValidator(LONGEST_RETENTION_DAYS)]
    )

    # The translations, by language. Opening freezes what is translated, but more can be added.
    translations = models.JSONField(default=dict, blank=True)
    # By language and key, the wording that a translation was made from, if that has changed since.
    outdated_translations = models.JSONField(default=dict, blank=True)

    # Arrangements, which can change until closing.
    opens_at = models.DateTimeField(null=True, blank=True)
    closes_at = models.DateTimeField(null=True, blank=True)
    time_zone = models.CharField(
        max_length=64, default="UTC", validators=[validators.validate_time_zone]
    )
    expected_responses = models.PositiveIntegerField(
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(MAX_EXPECTED_RESPONSES)],
    )
    contact = models.CharField(max_length=500, blank=True)
    controller = models.CharField(
        max_length=500, blank=True, validators=[validators.validate_one_line]
    )
    purpose = models.TextField(blank=True, max_length=2000)
    lawful_basis = models.TextField(blank=True, max_length=2000)
    closing_message = models.TextField(blank=True, max_length=10_000)
    embed_origins = models.JSONField(
        default=list, blank=True, validators=[validators.validate_origins]
    )
    completion_code = models.CharField(
        max_length=100, blank=True, validators=[validators.validate_one_line]
    )
    completion_url = models.CharField(
        max_length=500, blank=True, validators=[URLValidator(["http", "https"])]
    )

    # Waves ask the same people again. What a wave cost them stays counted after it is deleted.
    previous_wave = models.OneToOneField(
        "self", models.SET_NULL, null=True, blank=True, related_name="next_wave"
    )
    wave = models.PositiveIntegerField(default=1)
    epsilon_carried = models.FloatField(default=0)
    # Digests of the unrelated questions and list items that its other waves have used.
    used_covers = models.JSONField(default=list, blank=True)

    # The keys that this survey, or the one it was copied from, has had. No new question gets one.
    used_keys = models.JSONField(default=list, blank=True)
    # By key, the wordings that an editor has confirmed to be one and the same question.
    same_wordings = models.JSONField(default=dict, blank=True)

    # Each edit draws a random number, since a counter would repeat after a backup is restored.
    revision = models.BigIntegerField(default=0, editable=False)

    # What the owner last did. `state` adds the clock, so "scheduled" is never stored.
    status = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    final = models.BooleanField(default=False)
    # Whether somebody has chosen what owners can see, and not just left the default.
    policy_chosen = models.BooleanField(default=False)
    # Whether its totals were stored without noise, so that exact results have been shown.
    closed_with_exact_totals = models.BooleanField(default=False)
    # Whether it was opened with the sentence that totals may be shared.
    told_of_sharing = models.BooleanField(default=False)
    invited = models.PositiveIntegerField(default=0)
    example = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    opened_at = models.DateTimeField(null=True, blank=True)
    # Whether the opening time was changed, and its earlier value is not on record.
    opening_time_uncertain = models.BooleanField(default=False)
    closed_at = models.DateTimeField(null=True, blank=True)
    responses_deleted_at = models.DateTimeField(null=True, blank=True)

    _parsed: tuple[object, Questionnaire] | None = None

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.CheckConstraint(name="min_group_positive", condition=models.Q(min_group__gte=1)),
            models.CheckConstraint(
                name="final_only_when_closed",
                condition=models.Q(final=False) | models.Q(status="closed"),
            ),
        ]

    def __str__(self) -> str:
        return self.title

    def clean(self) -> None:
        with validators.faults_of("questions"):
            self.questions = clean_questions(self.questions)
            if faults := self.policy.list_faults(list(map(Question.from_json, self.questions))):
                raise ValidationError(faults)
        with validators.faults_of("plan"):
            self.plan = clean_plan(self.plan)
        if not self.policy.keeps_rows:
            self._clean_without_rows()
        if apps.get_model("surveys.Experiment").objects.filter(slug=self.slug).exists():
            raise ValidationError({"slug": "An experiment has this link. Choose another."})
        if self.opens_at and self.closes_at and self.closes_at <= self.opens_at:
            raise ValidationError({"closes_at": "The closing time must follow the opening time."})
        for name in MARKDOWN_FIELDS:
            self._clean_markdown(name)
        with validators.faults_of("language"):
            self.language = validators.clean_tag(self.language)
        self._clean_retention()

    def _clean_retention(self) -> None:
        """Apply the instance's limit to a new or changed period, but not to a stored one."""
        limit, days = settings.MAX_RETENTION_DAYS, self.retention_days
        if limit is None or (isinstance(days, int) and days <= limit):
            return
        if days is None and self.pk is None:
            self.retention_days = limit
        elif not Survey.objects.filter(pk=self.pk, retention_days=days).exists():
            fault = f"This server keeps responses for {limit:,} days after closing at most."
            raise ValidationError({"retention_days": fault})

    def _clean_without_rows(self) -> None:
        faults, reason = {}, "A survey that gives group totals only"
        if self.results != Survey.Results.AFTER_CLOSE:
            faults["results"] = f"{reason} shows its results only after closing."
        if self.holdout:
            faults["holdout"] = f"{reason} keeps no responses, so it can have no holdout."
        if faults:
            raise ValidationError(faults)

    def _clean_markdown(self, name: str) -> None:
        text = getattr(self, name)
        if len(text) <= getattr(Survey, name).field.max_length:  # The field reports a longer one.
            with validators.faults_of(name):
                validate_markdown(text)

    @property
    def state(self) -> State:
        return find_state(self.status, self.opens_at, self.closes_at)

    @property
    def locked_fields(self) -> tuple[str, ...]:
        """The fields of the definition that can no longer change."""
        if self.state == State.DRAFT:
            return ()
        return DEFINITION_FIELDS if self.state == State.CLOSED else FROZEN_FIELDS

    @property
    def policy(self) -> Policy:
        return find_policy(self.release, self.min_group)

    @property
    def needs_policy_choice(self) -> bool:
        """Whether it has background questions, and nobody has yet chosen what owners can see."""
        by_default = isinstance(self.policy, CoarsenedRows) and not self.policy_chosen
        return by_default and bool(self.get_questions().background)

    @property
    def shows_live_results(self) -> bool:
        """Whether results show while it is open. A draft's policy can overrule its setting."""
        allowed = self.status != State.DRAFT or self.policy.allows_live_results(
            self.get_questions()
        )
        return self.results == Survey.Results.LIVE and allowed

    @property
    def promises_noise(self) -> bool:
        """Whether owners never get an exact count of a direct answer."""
        exact_plan = self.status != State.DRAFT and self.list_refused_plan()
        return self.policy.adds_noise and not (self.closed_with_exact_totals or exact_plan)

    @property
    def tells_of_sharing(self) -> bool:
        """Whether every respondent reads that totals may be shared. Report links need that."""
        return self.policy.allows_links if self.status == State.DRAFT else self.told_of_sharing

    def resolve_plan(self) -> list[tuple[Spec, str]]:
        """List each planned analysis of an opened survey, with its hypothesis."""
        questions = self.get_questions()
        return [(Spec.from_json(item).resolve(questions), item["hypothesis"]) for item in self.plan]

    def list_refused_plan(self) -> list[tuple[Spec, str]]:
        """List the planned analyses that were registered, but that the policy does not allow."""
        allows, questions = self.policy.allows_analysis, self.get_questions()
        return [(spec, text) for spec, text in self.resolve_plan() if not allows(spec, questions)]

    @property
    def retention_ends_at(self) -> datetime | None:
        if self.closed_at is None or self.retention_days is None:
            return None
        return self.closed_at + timedelta(days=self.retention_days)

    @property
    def retention_state(self) -> RetentionState:
        """The state goes by the clock, so that the period holds even while no worker runs."""
        if self.responses_deleted_at or (self.final and not self.policy.keeps_rows):
            return RetentionState.DELETED
        end, now = self.retention_ends_at, timezone.now()
        if end is None or not self.policy.keeps_rows or now < end - RETENTION_WARNING:
            return RetentionState.KEPT
        return RetentionState.DELETING if self.final and end <= now else RetentionState.ENDING_SOON

    @property
    def expired(self) -> bool:
        """Whether it kept rows, and its retention period for them has ended."""
        over = self.retention_state in (RetentionState.DELETING, RetentionState.DELETED)
        return over and self.policy.keeps_rows

    def check_unexpired(self, wanted: str) -> None:
        """Refuse a new request that needs the responses. `wanted` names it."""
        if self.expired:
            raise refuse_deleted_responses(wanted)

    @property
    def audience(self) -> int | None:
        """How many are expected to answer: the owner's guess, or else the number invited."""
        return self.expected_responses or self.invited or None

    @property
    def named_controller(self) -> str:
        return self.controller or str(settings.INSTITUTION_NAME)

    @property
    def url(self) -> str:
        return f"{settings.BASE_URL}/s/{self.slug}/"

    @property
    def experiment_slug(self) -> str | None:
        return self.arm.experiment.slug if hasattr(self, "arm") else None

    @property
    def shared_url(self) -> str:
        """The link to hand out. An arm's own would bypass its experiment's draw."""
        return self.arm.experiment.url if hasattr(self, "arm") else self.url

    @property
    def epsilon_total(self) -> float:
        return self.get_questions().epsilon

    @property
    def epsilon_over_waves(self) -> float:
        """The total ε of a person who answers this wave and answered every one before it."""
        return self.epsilon_carried + self.epsilon_total

    @property
    def conditional_private_count(self) -> int:
        return len(self.get_questions().private) - len(self.get_questions().public)

    def get_design(self) -> Throw:
        """Return the survey's coins. To estimate, ask a question for its own design."""
        return DESIGNS[self.design]

    def get_questions(self) -> Questionnaire:
        """Parse the questions once, and again only after they or the coins have changed."""
        stored = (self.questions, self.design)
        if self._parsed is None or self._parsed[0] != stored:
            parsed = Questionnaire.from_json(self.questions, self.get_design())
            self._parsed = deepcopy(stored), parsed
        return self._parsed[1]

    def get_question(self, key: str) -> Question:
        return self.get_questions().by_key[key]

    def get_pictures(self) -> dict[str, Picture]:
        """Return the pictures by file name, in the order of the questions."""
        return {each.name: each for question in self.get_questions() for each in question.pictures}

    def get_layout(self) -> BallotLayout:
        return self.get_questions().layout


# While none of these changes, nothing in the survey's row has changed.
SHORT_COLUMNS = tuple(
    field.attname for field in Survey._meta.concrete_fields if field.name not in LONG_FIELDS
)
