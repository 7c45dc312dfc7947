//go:build !amd64 || purego

package advance

import "github.com/lsd/lsd/pkg/geom"

func hasSIMD() bool { return false }

func linear(*geom.Vec3, *geom.Vec3, int, float64) { panic("advance: there is no vector code") }

func angular(*geom.Quat, *geom.Vec3, int, float64) int { panic("advance: there is no vector code") }
