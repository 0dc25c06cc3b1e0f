//! Storage for mem: SQLite, the embedding model, project identity and settings.
