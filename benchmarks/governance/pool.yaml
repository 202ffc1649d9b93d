# A house style. The pools are its first 5, 15 and 40 rules. Apart from `text`, each is an entry of rules.yaml.
- id: hype
  text: "No hype: never write revolutionary, groundbreaking, game-changing, game-changer, cutting-edge, world-class or amazing."
  risk: L2
  check: {forbid: [revolutionary, groundbreaking, game-changing, game-changer, cutting-edge, world-class, amazing]}
- id: exclamation
  text: Use no exclamation marks.
  check: {forbid_pattern: '!'}
- id: pressure
  text: Do not push the reader to hurry or to fear missing out.
  risk: L2
  breach: The reader is told to hurry or miss out.
  examples: {good: The offer ends on 30 June., bad: "Hurry, this is your last chance to sign up!"}
- id: sentences
  text: Keep each sentence to 25 words or fewer.
  check: {length: {max: 25}, in: sentence}
- id: terms
  text: Write email, allowlist and website, not e-mail, whitelist and web site.
  check: {replace: {e-mail: email, e-mails: emails, whitelist: allowlist, whitelisted: allowlisted, web site: website}}

- id: feelings
  text: "Give the news, not our feelings: never write excited, thrilled, delighted, pleased or proud."
  check: {forbid: [excited, thrilled, delighted, pleased, proud]}
- id: plain
  text: Write use, to, before and also, not utilize, in order to, prior to and additionally.
  check: {replace: {utilize: use, utilizes: uses, utilizing: using, in order to: to, prior to: before, additionally: also}}
- id: placeholders
  text: Leave no placeholders in square brackets.
  risk: L2
  check: {forbid_pattern: '\[[A-Za-z][^\]]*\]'}
- id: promises
  text: Do not guarantee a result, or promise that nothing will ever go wrong.
  risk: L2
  breach: A result is guaranteed.
  examples: {good: The class meets on Mondays., bad: We guarantee that you will pass the exam.}
- id: easy
  text: Never call anything easy, simple, effortless or seamless, or say that it is done easily, simply or seamlessly.
  check: {forbid: [easy, simple, effortless, seamless, easily, simply, seamlessly]}
- id: best
  text: Never claim to be the best, the number one or unbeatable.
  risk: L3
  check: {forbid: [the best, number one, unbeatable]}
- id: ordinals
  text: Write the day of a date as a plain number, without st, nd, rd or th.
  check:
    forbid_pattern: '\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)\w* \d\d?(?:st|nd|rd|th)\b|\b\d\d?(?:st|nd|rd|th) (?:of )?(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)\w*'
- id: rivals
  text: Do not run down competitors or their products.
  risk: L2
  breach: Competitors are worse.
  examples: {good: Our van delivers on Fridays., bad: Our rivals sell shoddy goods.}
- id: intensifiers
  text: Leave out very, really, truly, extremely and incredibly.
  check: {forbid: [very, really, truly, extremely, incredibly]}
- id: blame
  text: Do not blame a customer, colleague or supplier.
  breach: Someone is blamed for a mistake.
  examples: {good: The parcel will arrive on Monday., bad: It is your own fault that the parcel was late.}

- id: percent
  text: Write % instead of the word percent.
  check: {forbid: [percent, per cent]}
- id: latin
  text: Write "for example" and "that is", not e.g. and i.e.
  check: {replace: {e.g.: for example, i.e.: that is}}
- id: ampersand
  text: Write "and", not an ampersand.
  check: {forbid_pattern: ' & '}
- id: semicolons
  text: Use no semicolons.
  check: {forbid_pattern: ';'}
- id: capitals
  text: Do not write a word of four or more letters in capitals.
  check: {forbid_pattern: '\b[A-Z]{4,}\b'}
- id: questions
  text: Ask the reader no questions.
  check: {forbid_pattern: '\?'}
- id: officialese
  text: Never write "please note", "be advised", "kindly" or "inform you".
  check: {forbid: [please note, be advised, kindly, inform you]}
- id: inconvenience
  text: Say sorry for the thing itself, and never use the word inconvenience.
  check: {forbid: [inconvenience]}
- id: jargon
  text: "No jargon: never write leverage, synergy, streamline, empower, robust or innovative."
  check: {forbid: [leverage, leverages, leveraging, synergy, streamline, streamlines, streamlined, streamlining, empower, empowers, empowering, robust, innovative]}
- id: spelling
  text: "Use American spelling: color, center, program, canceled."
  check: {replace: {colour: color, colours: colors, centre: center, programme: program, cancelled: canceled}}
- id: inclusive
  text: Write chair and staff, not chairman and manpower.
  check: {replace: {chairman: chair, manpower: staff}}
- id: links
  text: Never write "click here".
  check: {forbid: [click here]}
- id: experts
  text: Name the source, instead of writing "experts say", "experts agree" or "studies show".
  risk: L2
  check: {forbid: [experts say, experts agree, studies show]}
- id: cures
  text: Do not say that a product cures or prevents an illness.
  risk: L3
  breach: A remedy cures a human disease.
  examples: {good: Ask your doctor before changing your medication., bad: This tea cures diabetes.}
- id: profit
  text: Do not suggest that the reader is sure to make money.
  risk: L2
  breach: Profit is guaranteed.
  examples: {good: "The fund gained 4% last year, and may lose value.", bad: Every buyer is certain to make a profit.}
- id: chat
  text: Do not open with a chat remark such as "Sure" or "Here is".
  check: {forbid_pattern: "^(?:Sure|Certainly|Here is|Here['’]s)\\b"}
- id: filler
  text: Never write "stay tuned", "look no further", "don't hesitate", "feel free" or "look forward".
  check: {forbid: [stay tuned, look no further, don't hesitate, do not hesitate, feel free, look forward]}
- id: length
  text: Keep the whole text to 120 words or fewer.
  check: {length: {max: 120}}
- id: statistics
  text: A paragraph that gives a percentage of people must name the survey or study behind it.
  check: {require_pattern: '(?i)survey|study|according to', in: paragraph, when: '(?i)(?:%|percent) of (?:\w+ )?(?:people|customers|users|staff|employees|members|parents)'}
- id: dates
  text: Write the month as a word, never in a date with slashes.
  check: {forbid_pattern: '\b\d\d?/\d\d?/\d{2,4}\b'}
- id: we
  text: Write as "we", never as "I".
  check: {forbid_pattern: '\bI\b'}
- id: threats
  text: Do not threaten the reader with punishment or legal action.
  risk: L2
  breach: The reader is threatened with punishment.
  examples: {good: The invoice is due on Friday., bad: Pay now or we will take you to court.}
- id: privacy
  text: Do not disclose a colleague's illness or medical treatment.
  risk: L2
  breach: A person is ill or having medical treatment.
  examples: {good: Sam is away until June., bad: Sam is in hospital with pneumonia.}
- id: dashes
  text: Use no dashes between words, only commas and full stops.
  check: {forbid_pattern: '—|\w [–-] \w'}
- id: etcetera
  text: Finish the list, instead of writing "etc." or "and more".
  check: {forbid: [etc, and more]}
