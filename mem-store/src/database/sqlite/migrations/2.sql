-- "when" is a keyword of SQL, so that column is always written in quotes.
ALTER TABLE memories ADD "when" TEXT NOT NULL DEFAULT '[]' CHECK (json_type("when") = 'array');
ALTER TABLE memories ADD forbids TEXT NOT NULL DEFAULT '[]' CHECK (json_type(forbids) = 'array');
ALTER TABLE memories ADD quote TEXT CHECK (length(quote) <= 8000);
ALTER TABLE memories ADD source TEXT;
ALTER TABLE memories ADD turn INTEGER CHECK (turn BETWEEN 0 AND 4294967295);
ALTER TABLE memories ADD expires_at TEXT CHECK (expires_at IS NULL OR julianday(expires_at) NOT NULL);

ALTER TABLE before_edit ADD "when" TEXT DEFAULT '[]';
ALTER TABLE before_edit ADD forbids TEXT DEFAULT '[]';
ALTER TABLE before_edit ADD quote TEXT;
ALTER TABLE before_edit ADD source TEXT;
ALTER TABLE before_edit ADD turn INTEGER;
ALTER TABLE before_edit ADD expires_at TEXT;
