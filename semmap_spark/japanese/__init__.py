"""Japanese text to sentences, tokens, bunsetsu, dependencies and relations. No Spark."""
