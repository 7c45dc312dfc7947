module github.com/lsd/lsd/internal/physics/simd/gen

go 1.26.0
