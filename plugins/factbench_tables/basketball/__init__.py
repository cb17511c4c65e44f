"""All that knows basketball: RotoWire, its reading rules, its template and its synthetic stand-in."""
