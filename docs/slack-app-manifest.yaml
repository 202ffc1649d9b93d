display_information:
  name: Ruleproof
  description: Asks for approval before a document is published.
features:
  bot_user:
    display_name: Ruleproof
oauth_config:
  scopes:
    bot:
      - chat:write
      - files:write
      - channels:history
      - groups:history
settings:
  interactivity:
    is_enabled: true
  socket_mode_enabled: true
