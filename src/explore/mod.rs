//! What a user is looking at: caches, settings and cancellation. Never knows about the screen.
