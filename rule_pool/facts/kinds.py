"""Every kind of fact, with its English.

Facts are stored by the names here. Reword a template freely, but never rename or remove a kind or add a value to one.
"""

from collections.abc import Sequence

from rule_pool.facts.fact import Fact, Kind
from rule_pool.text.shorten import AND_MORE, cut_short


class Phrase(Kind):
    """Parts of other facts."""

    SENTENCE = "{text!t}"  # ours, put together in English
    TEXT = "{text}"
    ERROR = "{where}: {what!t}"
    LIST = "{items}"
    MORE = AND_MORE
    TIME = "{day} at {time}"
    IS = "is {outcome!t}"
    UNCHECKED = "could not be checked"
    AGAIN = "{state} again, after it was corrected"
    DISPUTED = "the writer and the reviewer disagree"
    DOUBTED = (
        "the writer is not asked to mend what the reviewer finds: it accused {accused} of {clean} clean cases"
    )
    UNTRIED = "the writer is not asked to mend what the reviewer finds: it was tried on too few clean cases"
    RULING = "{rule} {ruling!t}"
    QUOTE_IN_LINE = "“{quote}” (line {line})"
    CHARACTER_IN_LINE = "{character} in line {line}"
    MORE_FROM = "{count} more from {groups: or }"
    OWNER = "{group}, which owns {rule}"
    UNKNOWN_TYPE = "no rule or setting knows the task type “{task_type}”"
    RETIRED = "retired or removed during this job"
    LOWERED = "lowered from {risk} to L1 during this job"
    MASKED = "the mask silences the {domain} domain"
    NOT_CALIBRATED = "has never been calibrated"
    CHANGED_VERSION = "has changed version since it was calibrated, from {old} to {new}"
    BELOW_LIMIT = "failed calibration: it agreed on {agreed} of {cases} golden cases, under {limit}"
    BELOW_WRITER = (
        "failed calibration: it agreed on {agreed} of {cases} golden cases, and the writer on {rival}"
    )


class Reason(Kind):
    """What a gate found."""

    PUBLISHING = "Publishing always needs a person's approval."
    WITHDRAWING = "Withdrawing always needs a person's approval."
    CLEAN = "Nothing is violated."
    RULE = "{rule} ({risk}, {name}) {state}."
    FINDING = "{rule} ({risk}, {name}) {state}: {details:; }."
    RELIEVED = "{finding} It does not hold, because too many requests are waiting."
    WARNING = "{rule}: {warning}."
    RED_LINE = "{rule} cannot be waived: request changes, or reject."
    LOOP_ENDED = "The loop has ended: {why}."
    OPEN_COMMENTS = "Comments left open: {count}."


class LoopEnd(Kind):
    """Why the writer gets no further round."""

    MENDED = "nothing is left to mend"
    NOT_THE_WRITERS = "nothing is left that the writer may mend"
    ONE_ROUND = "its one round is used"
    ROUNDS = "its {rounds} rounds are used"
    UNCHANGED = "the text has stopped changing"
    NO_WRITER = "no writer is set"
    BUDGET = "{spent}"


class Note(Kind):
    """What an approver should know that the contract does not show."""

    LOST = "In converting the file: {lost}"
    LEFT_OUT = "Left out: {rules} ({why})."
    GAP = "No rules or sources cover {domain}. Add rules for it, or approve with a reason."
    NO_SUBMITTER = "Who submitted this job is not known, so nothing keeps them from approving it."
    REVIEWER = "The reviewer {reviewer} {shortfall}."
    CHANGE_DECLINED = "The change that was asked for, “{change}”, was not made: {why}."
    CHANGE_UNDONE = (
        "The change that was asked for, “{change}”, was not made: "
        "later edits have brought the text back to what it was."
    )
    CHANGE_IN_PART = (
        "The change that was asked for, “{change}”, was not made in full, though the writer tried. "
        "See {rule}."
    )
    CHANGE_CONFIRMED = "The change that was asked for, “{change}”, was made, says the reviewer."
    CHANGE_CLAIMED = (
        "The change that was asked for, “{change}”, was made, says the writer. No reviewer has confirmed it."
    )
    CUT = "In answering comments, the writer took out {cut}."
    POINT_STANDS = "{critic} found point {point} met, but its words are still in the text: “{quote}”"
    NEW_SENTENCES = "{new} of {total} sentences are new since {critics} read the text for flaws."
    INVISIBLE = "Invisible characters, which can hide or reorder words: {found}."
    UNCONFIRMED = "Marked unconfirmed: {claims}."
    SOURCES_DISAGREE = "Sources disagree on “{claim}” (line {line}). {source} says: “{quote}”"
    UNSOURCED_LINKS = (
        "Links from the writer that are not in the brief, a supplied draft or a source: {found}."
    )
    UNSOURCED_FIGURES = (
        "Figures from the writer that are not in the brief, a supplied draft or a source: {found}."
    )
    RELIEVED = "{rules} would have held earlier, but too many requests were waiting."
    DISPUTED = "The writer and the reviewer disagreed on {rules} in an earlier revision."
    RULES_EDITED = "Edited during this job: {rules}."
    RULED = "Earlier, by {by}: {rulings} ({reason})."
    EDITION = "It is the {language!t} edition of {original}."
    STRANGERS_FILE = "The file that is there now is no approved version."
    LIVE = "Version {version} is live. It was approved by {people: and }, and published on {day}."
    ADOPTED = "Version {version} is live. It was adopted on {day}, and nobody has approved it."
    FOUND_LIVE = "It was live before Ruleproof came to it, and nobody has approved it."
    RAW = "A {suffix} file is checked as plain text, so its markup may hide a breach. Read it."
    RESTORES = "It puts back the text of version {version}."
    EDITED_BY_HAND = "The live text has been edited by hand since."
    REMOVED_BY_HAND = "Its file has been removed or renamed since. Approving puts it back."
    COPIES_KEPT = "Ruleproof did not write {files} as it stands. An exact copy will be kept in {folder}."
    WIDER_AUDIENCE = "It was only for “{old}”, and this job is for “{new}”."
    OTHER_TYPE = "Its task type was “{old}”, and this job's is “{new}”."
    WAS_WITHDRAWN = (
        "Approving puts back a withdrawn document. Version {version} was withdrawn on {day}, "
        "with the approval of {people: and }. The reason: {reason}"
    )
    MERGED = "Another job published a version meanwhile. Its changes were merged into this text."
    CONFLICT = (
        "Version {version} was published meanwhile, and its changes could not be merged into this text. "
        "Supply a text with both, or approve with a reason."
    )
    UNDOES = "Approving would undo what version {version} changed meanwhile: {sentences}."
    WHY_WITHDRAW = "The reason: {reason}"
    FILES_STAY = "Other files under its name will stay: {files}. Remove them by hand."
    EDITIONS_STAY = "A request to withdraw each of its editions will follow: {editions}."


class Delivery(Kind):
    """What approving will do at the destination, and why the result is in doubt afterwards."""

    WILL_PUBLISH = "It will be published as {location}."
    WILL_REPLACE = "It will replace {location}."
    WILL_RUN = "It will be published as {location} by {program}."
    WILL_REMOVE = "It will remove {location} and its contract."
    WILL_TAKE_DOWN = "{location} will be taken down by {program}."
    WILL_PUSH = "It will be pushed as {location} to {branch} at {remote}."
    WILL_PUSH_REMOVAL = "The removal of {location} will be pushed to {branch} at {remote}."
    WILL_WAIT = "{what} It counts once that is merged into {live}."
    OFFERED = "It is on the branch {branch}, and counts once that is merged into {live}."
    WILL_ASK = "No withdraw command is set, so you will be asked to take {location} down by hand."
    GOES_ON = "The job goes on, and asks again before it publishes."
    OVER = "You are approving over {rules}."
    GONE = "{location} is gone already."
    COMMAND = "The {command} command {result}."
    ENDED_WELL = "ended well"
    DID_NOT_START = "could not start ({error})"
    TIMED_OUT = "did not end in {seconds} s"
    EXITED = "exited with {code}"
    EXITED_SAYING = "exited with {code}: {output}"
    UNVERIFIED = "{doubt} There is no verify command."
    VERIFY_FAILED = "{doubt} The verify command {result}."
    INTERRUPTED = "Publishing was interrupted."
    MOVED = "Publishing was interrupted, and the destination has been changed since."
    NOT_IN_FOLDER = "The folder does not hold the text."
    NO_WITHDRAW_COMMAND = "No withdraw command is set under [publish]. Take {location} down by hand."
    STILL_THERE = "The withdraw command ended well, but the verify command still finds the text."
    WITHDRAWAL_INTERRUPTED = "Withdrawing was interrupted."
    IS_IT_LIVE = "Look at the destination. Approve if the text is live; revise if it is not."
    IS_IT_GONE = "Look at the destination. Approve if the text is gone; revise if it is not."


class Lapse(Kind):
    """Why a request, or an approval, no longer counts."""

    OUTDATED = "The {parts!t: and the } changed after the request was made."
    ASKS_ANEW = "{why} The job goes back to review and asks anew."
    BRANCH_GONE = "The branch {branch} no longer holds it, and was not merged as it was approved."
    APPROVER_LEFT = "Someone who approved it has since left the approvers, or their group."
    EXPIRED = "Nobody answered in {days} days. `ruleproof resume {job}` asks again."
    CANCELLED = "{by} cancelled the job."


class Refusal(Kind):
    """Why an answer is not taken."""

    NOT_AN_APPROVER = (
        "{by} is not an approver. They are listed under [approval] and [people] in ruleproof.toml."
    )
    MAY_NOT_CANCEL = (
        "{by} did not submit job {job}, and is not an approver. "
        "They are listed under [approval] and [people] in ruleproof.toml."
    )
    JOB_ENDED = "Job {job} is already {state!t}."
    MAY_BE_OUT = "Job {job} may have been published. Resume it to find out."
    MAY_BE_MERGED = "The branch {branch} can still be merged. Delete it, resume job {job}, and then cancel."
    CLOSED = "Request {request} is no longer open."
    ANSWERED = "Request {request} is already answered: {answer!t} by {by} at {time}."
    LAPSED = "Request {request} is {cause!t}. {why}"
    NOT_FOR_WITHDRAWAL = "The answers are approve (withdraw), reject (keep it live)."
    NOT_FOR_REMOVAL = "The answers are approve (it is gone), revise (it is still live), reject (give up)."
    NOT_FOR_DELIVERY = (
        "This request asks only whether the text went out: approve if it did, revise if it did not."
    )
    OTHER_FORMAT = "The job publishes a {suffix} file, and this text is in another format."
    RAW = "No model writes a {suffix} file. Supply the whole file."
    TAKES_NO_TEXT = "This request asks only whether the text went out, so it takes no new text."
    MASKED = (
        "Slack does not show what a sensitive rule matches, so this text cannot be passed here. "
        "Answer on the review page, or read it with `ruleproof show {job}`."
    )
    NOT_ATTACHED = (
        "The whole text is not attached in Slack, so it cannot be passed here until it is. "
        "Answer on the review page, or read it with `ruleproof show {job}`."
    )
    NO_REASON = "To {answer!t}, give a reason."
    NO_REASON_TO_APPROVE = "Approving needs a reason."
    NO_REASON_TO_WAIVE = "Approving over {rules} needs a reason."
    RED_LINES = "{rules} cannot be waived. Revise the text, or reject it."
    OWN_WORK = "{person} submitted this job or supplied its text, so someone else must approve it."
    OWN_EDIT = "Nobody may approve their own text here. Send your edit for someone else to approve."
    NOBODY_LEFT = (
        "Nobody may approve their own text here, so your edit would leave nobody to approve it. "
        "Ask for the change, or have the text's author make it."
    )
    APPROVED_BEFORE = "{person} has already approved. Still needed: {needed:; }."
    WRONG_GROUP = "{person} cannot give the approval that is missing. Still needed: {needed:; }."
    NO_OPINION = "No model's finding stands under '{rule}', and a detector's cannot be dismissed."
    OWNED = "{rule} belongs to {owner}, and only they may dismiss a finding under it."
    FLAGGED = "{person} flagged a breach of {rule}, and only they may dismiss it."
    OWN_FINDINGS = (
        "{person} submitted this job or supplied its text, so someone else must dismiss its findings."
    )
    NAME_THE_FLAG = "What stands under {rule} is a person's flag. To take it back, name its words."
    NOT_ONE_FINDING = (
        "Those words do not name one finding under {rule}. Copy its quote exactly, or its sentence."
    )
    NO_TERMINAL = "An agent submitted this job, so it takes a person at a terminal to {answer!t}."
    NO_SUCH_RULE = "No rule '{rule}' applies to this text. `ruleproof show {job}` lists those that do."
    NOT_IN_TEXT = "Those words are not in the text. Copy them exactly."


class Differs(Kind):
    """How an edition differs from its original."""

    LACKS_PART = "The edition lacks this {part!t}."
    ADDS_PART = "The original has no such {part!t}."
    LACKS = "The edition lacks {ours}."
    ADDS = "The edition adds {theirs}."
    CHANGES = "The original has {ours} where the edition has {theirs}."
    UNCOMPARED = "Could not compare {ours} in the original with {theirs} in the edition."
    UNTRANSLATED = "The edition leaves this passage, or a sentence of it, untranslated."
    LEVEL = "The heading is of level {ours} in the original and {theirs} in the edition."
    CELLS = "The row fills {ours} cells in the original and {theirs} in the edition."
    COLUMNS = "The row fills other columns in the edition."
    TERM = "The glossary gives “{term}” as {translations: or }."
    LANGUAGE = "The text is not in {language!t}."
    WITH_ORIGINAL = "{difference}\nThe original: {original}"


class Shown(Kind):
    """Parts of a request's summary."""

    RULE = "{rule} ({risk}, {name})"
    FINDING = "{rule}: {state!t}"
    FINDING_BY = "{rule}: {state!t}, says the {observer!t}"
    WORDS = "The rule: {words}"
    DISAGREEMENT = "Disagreement on {rule}"
    VERDICT = "{status!t}. {said: }"
    APPROVED = "Approved by {by}"
    SAYING = "{act!t}: {words}"
    NEEDED = "Still needed: {needed:; }"
    OUT_OF_REACH = "Nobody is left to approve for {groups:; }. Add someone under [people], or reject."


class Story(Kind):
    """What became of a request."""

    DONE = "{outcome!t} by {by} on {time}"
    RULED = "{outcome!t} by {by} on {time} ({rulings})"
    PARTLY_APPROVED = "Approved by {by} on {time}, with others still needed"
    BECAUSE = "{done}: “{reason}”"
    WITHOUT_REASON = "{done}."
    REFUSED = "Refused on {time}: {answer!t} by {by}. {why}"
    CLOSED = "Request {request} was closed on {time}."
    EXPIRED = "Request {request} expired on {time}. {why}"
    VOIDED = "Request {request} was voided on {time}. {why}"
    CANCELLED = "Cancelled by {by} on {time}."
    CANCELLED_IN_PREFECT = "Cancelled in the Prefect UI on {time}."
    PUBLISHED = "Published as {location} on {time}."
    OFFERED = "Pushed to the branch {branch} on {time}."
    WITHDRAWN = "Withdrawn on {time}."


def as_it_is(words: str) -> Fact:
    """Someone's own words, which no translation touches."""
    return Phrase.TEXT(text=words)


def few(items: Sequence[str | Fact], most: int = 3) -> list[str | Fact]:
    """`first_few`, for a fact's value."""
    return cut_short(items, most, lambda count: Phrase.MORE(count=count))
