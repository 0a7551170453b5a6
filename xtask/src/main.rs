//! The project's measurements and checks.

fn main() {}
