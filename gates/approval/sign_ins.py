"""Who is at the review page: a link that works once, and the sign-in that it gives."""

import secrets
from datetime import datetime, timedelta

from rule_pool.ledger.events.sign_ins import SignedIn, SignedOut, SignInOffered
from rule_pool.ledger.store import Ledger, Logged
from rule_pool.settings import Settings
from rule_pool.system.errors import InputError
from rule_pool.system.files import digest
from rule_pool.system.validation import fold_name


def listed_name(settings: Settings, person: str) -> str:
    name: str = fold_name(person)
    if name not in settings.people:
        hint = f"Add a [people.{name}] table to ruleproof.toml."
        raise InputError(f"Nobody is called {person!r}.", hint=hint)
    return name


def offer_link(ledger: Ledger, settings: Settings, person: str, by: str, now: datetime) -> str:
    """The link's secret."""
    secret = secrets.token_urlsafe(32)
    ledger.append(
        SignInOffered(person=listed_name(settings, person), by=by), key=f"link/{digest(secret)}", now=now
    )
    return secret


def invited(ledger: Ledger, settings: Settings, link: str, now: datetime) -> str:
    """Whom the link would sign in, if it still works. Looking does not spend it."""
    offer = ledger.get(SignInOffered, f"link/{digest(link)}")
    if not offer or any(ledger.where(SignedIn, "link", digest(link))):
        return ""
    return _if_in_force(ledger, settings, offer, timedelta(hours=settings.web.link_hours), now)


def sign_in(ledger: Ledger, settings: Settings, link: str, now: datetime) -> str:
    """Spend the link. Returns the sign-in's own secret, or nothing if the link does not work."""
    with ledger.writing() as locked:
        if not (person := invited(locked, settings, link, now)):
            return ""
        session = secrets.token_urlsafe(32)
        locked.append(SignedIn(person=person, link=digest(link)), key=_key(digest(session)), now=now)
    return session


def signed_in(ledger: Ledger, settings: Settings, session: str, now: datetime) -> str:
    """The person, while the sign-in lasts."""
    if not (found := ledger.get(SignedIn, _key(digest(session)))):
        return ""
    return _if_in_force(ledger, settings, found, timedelta(days=settings.web.sign_in_days), now)


def sign_out(ledger: Ledger, person: str, now: datetime, session: str = "") -> None:
    ledger.append(SignedOut(person=person, session=digest(session) if session else ""), now=now)


def sign_out_the_removed(ledger: Ledger, settings: Settings, now: datetime) -> None:
    """For good, so that listing the name again revives nothing."""
    listed = {}
    for logged in ledger.read(SignInOffered, SignedOut):
        if isinstance(logged.event, SignInOffered):
            listed[logged.event.person] = True
        elif isinstance(logged.event, SignedOut) and not logged.event.session:
            listed.pop(logged.event.person, None)
    for person in listed.keys() - settings.people.keys():
        sign_out(ledger, person, now)


def _key(session_digest: str) -> str:
    return f"session/{session_digest}"


def _if_in_force(
    ledger: Ledger,
    settings: Settings,
    grant: Logged[SignInOffered | SignedIn],
    lasts: timedelta,
    now: datetime,
) -> str:
    person = grant.event.person
    ends = (one.event for one in ledger.where(SignedOut, "person", person) if one.seq > grant.seq)
    ended = any(not end.session or _key(end.session) == grant.key for end in ends)
    return person if person in settings.people and not ended and now < grant.ts + lasts else ""
