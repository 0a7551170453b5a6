//! Tables of named, typed columns, read from CSV files as people save them.
