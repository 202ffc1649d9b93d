"""Files, errors, secrets, proxies and validation: what every other package stands on."""
