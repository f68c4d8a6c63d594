module github.com/joingen/joingen

go 1.25.0
