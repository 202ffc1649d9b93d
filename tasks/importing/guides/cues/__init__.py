"""How guides word each convention. The patterns are held against a sentence in lower case and half width."""

from tasks.importing.guides.cues import chinese, english, markup

CUES = (*chinese.CUES, *english.CUES, *markup.CUES)
