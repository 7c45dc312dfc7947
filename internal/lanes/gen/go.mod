module github.com/lsd/lsd/internal/lanes/gen

go 1.26.0
