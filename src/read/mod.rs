//! Reads facts from text, with located errors. Never knows about Julia the process.
