"""The stored stories as a listener asks for them: ranked, grouped, searched and quoted."""
