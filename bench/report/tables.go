package main

import "slices"

// tables lists every figure, in the page's order. To add one, write a benchmark
// that reports it as a metric and give it a line here. A new table also needs
// its two comments on the page.
func tables() []table {
	var none target
	const ratio = "{ratio}×"
	return []table{
		{name: "tick", rounds: 5, figures: []figure{
			{"Tick/all_move", "all move, against the simple loop", "{simple-ratio}×", none, "{ms/lsd-tick} ms a tick against {ms/simple-tick}"},
			{"Tick/all_move", "all move, against the simple loop on two threads", "{parallel-ratio}×", none, "{ms/lsd-tick} ms a tick against {ms/parallel-tick}"},
			{"Tick/all_move", "all move, against the exact loop", ratio, atMost(0.8), tickDetails},
			{"Tick/a_thousand_move", "a scattered thousand move, against the exact loop over all", ratio, atMost(0.05), tickDetails},
			{"Tick/all_move", "allocations in a tick", "{allocs/tick}", atMost(0), ""},
		}},
		{name: "small", rounds: 5, figures: []figure{
			{"SmallScene", "ticks recorded in a second", "{recorded-ticks/s}", atLeast(1e6), "{plain-ticks/s} for the arithmetic alone"},
			{"SmallScene", "bytes a tick", "{bytes/tick}", atMost(40), ""},
			{"SmallScene", "replaying against recording", "{replay-ratio}×", atMost(1), ""},
		}},
		{name: "record", rounds: 3, figures: slices.Concat(
			recordFigures("pile", "pile"), recordFigures("spheres", "spheres"), recordFigures("pyramid", "pyramid"), recordFigures("ten_boxes", "ten boxes"),
		)},
		{name: "parity", rounds: 5, figures: []figure{
			{"ParityCost", "time that parity adds to recording the pile", "{%-added}%", atMost(3), ""},
			{"ParityCost", "bytes that it adds to a tick", "{bytes/tick}", atMost(200), ""},
			{"ParitySearch", "a replay that names one of a million objects", "{s} s", atMost(10), "{s/passing} s for one that passes"},
		}},
		{name: "c", rounds: 3, figures: []figure{
			{"C/small", "small fields: ticks a second under `lsd run`", "{run-ticks/s}", atLeast(2e5), "{plain-ticks/s} with no lsd"},
			{"C/small", "recording on its own", "{own-ticks/s}", atLeast(2e5), ""},
			{"C/small_frames", "under `lsd run`, at the detail `frames`", "{run-ticks/s}", atLeast(2e5), "{own-ticks/s} on its own"},
			{"C/large", "large arrays: state under `lsd run`", "{run-GB/s} GB/s", atLeast(1), "{plain-GB/s} with no lsd"},
			{"C/large", "recording on its own", "{own-GB/s} GB/s", atLeast(1), ""},
			{"CMemory/small_frames", "lsd's memory for ten times the ticks: small fields, `frames`", ratio, atMost(1.2), "{peak-MB} MB"},
			{"CMemory/large", "large arrays", ratio, atMost(1.2), "{peak-MB} MB"},
		}},
		{name: "frames", rounds: 1, figures: []figure{
			{"FrameBytes/at_rest", "bytes for each of 2,000 objects at rest", "{bytes/object}", under(0.001), "{bytes/tick} bytes a tick for the scene"},
			{"FrameBytes/moving", "each of 2,000 that move and spin", "{%-of-pose}%", atMost(80), "{bytes/object} bytes of 56"},
			{"FrameBytes/ten_moving", "each of ten that do", "{%-of-pose}%", atMost(80), "{bytes/object} bytes of 56"},
			{"FrameBytes/colliding", "each of 512 spheres that collide and roll", "{%-of-pose}%", none, "{bytes/object} bytes, with the body's other fields"},
		}},
		{name: "seek", rounds: 9, figures: []figure{
			{"Seek/physics", "`cartpole`, driven at random", ratio, atMost(2), seekDetails},
			{"Seek/physics_frames", "the same at the detail `frames`", ratio, atMost(2), seekDetails},
			{"Seek/motion", "ten objects that move and spin", ratio, atMost(2), seekDetails},
			{"Seek/motion_frames", "the same at the detail `frames`", ratio, atMost(2), seekDetails},
		}},
		{name: "rollback", rounds: 5, figures: []figure{
			{"Rollback/pile", "500 boxes in a pile, all awake", ratio, atMost(1.5), rollbackDetails},
			{"Rollback/spheres", "500 spheres that roll", ratio, atMost(1.5), rollbackDetails},
			{"Rollback/asleep", "50 boxes that fall, and 450 asleep", ratio, none, rollbackDetails},
		}},
		{name: "split", rounds: 21, figures: []figure{
			{"Split", "speed of `replay --split`", "{speed-up}×", atLeast(1.7), "{ms/split} ms against {ms/straight}"},
		}},
		{name: "memory", rounds: 1, figures: slices.Concat(memoryFigures("hashes"), memoryFigures("checkpoints"), memoryFigures("frames"))},
		{name: "day", rounds: 1, figures: []figure{
			dayFigure("run", "record"), dayFigure("replay", "replay"), dayFigure("seek", "seek to the end"), dayFigure("export", "export"),
		}},
		{name: "start", rounds: 31, figures: []figure{
			{"Start", "`lsd version`", "{ms} ms", under(30), "{ms/empty} ms for an empty Go program"},
		}},
		{name: "load", rounds: 3, figures: []figure{
			{"Load/sorted", "rows in order: time", "{s} s", atMost(2), ""},
			{"Load/sorted", "rows in order: peak memory", "{peak-MB} MB", atMost(1000), ""},
			{"Load/shuffled", "shuffled: time", "{s} s", atMost(2), ""},
			{"Load/shuffled", "shuffled: peak memory", "{peak-MB} MB", atMost(1000), ""},
		}},
		{name: "scale", rounds: 1, long: true, figures: []figure{
			{"Scale", "processor time", "{cpu-ratio}×", none, "{cpu-s} s"},
			{"Scale", "peak memory", "{peak-ratio}×", none, "{peak-MB} MB"},
		}},
		{name: "export", rounds: 3, figures: slices.Concat(exportFigures("checkpoints"), exportFigures("frames"))},
		{name: "peers", pkg: "./bench/peers", rounds: 1, figures: slices.Concat(
			peerFigures("pile", atMost(0.6)), peerFigures("spheres", atMost(0.5)), peerFigures("pyramid", under(1)),
		)},
		{name: "physics", rounds: 1, figures: []figure{
			{"PhysicsScaling", "ten times the bodies: time", "{time-ratio}×", atMost(12), ""},
			{"PhysicsScaling", "ten times the bodies: memory", "{memory-ratio}×", atMost(12), "{bytes/body} bytes a body"},
			{"PhysicsChains", "a joint's cost in a chain of 2,000 against one of 20", "{chain-ratio}×", atMost(2), "{µs/joint-20}, {µs/joint-200} and {µs/joint-2000} µs a tick at 20, 200 and 2,000 links, with limits and motors at work"},
			{"PhysicsAsleep", "the sleeping pile against the waking one", "{%-of-waking}%", under(2), "{µs/sleeping-tick} µs a tick"},
			{"Allocations", "allocations in a steady tick of the pile", "{allocs/tick}", atMost(0), ""},
		}},
		{name: "prefabs", rounds: 3, figures: []figure{
			{"FreeCopies/bullets", "bullets", ratio, atMost(1.1), copiesDetails},
			{"FreeCopies/ragdolls", "ragdolls", ratio, atMost(1.1), copiesDetails},
		}},
		{name: "growth", rounds: 1, long: true, figures: []figure{
			growthFigure("variables", "2,000 variables, each with a kernel"), growthFigure("many_variables", "20,000 of them"),
			growthFigure("object_variables", "10,000 variables of an object"), growthFigure("object_kernels", "10,000 objects, each with a kernel"),
			growthFigure("checks", "10,000 checks"),
			growthFigure("readouts", "1,000 readouts"), growthFigure("program_fields", "a program's 4,000 fields of the world"),
			growthFigure("program_object_fields", "its 4,000 fields of an object"), growthFigure("program_rows", "50,000 rows of its table"),
			growthFigure("links", "a robot of 2,000 links"), growthFigure("copies", "50,000 copies of a prefab"),
			growthFigure("measured_rows", "100,000 rows of measurements"), growthFigure("measured_columns", "250 columns of them"),
			{"PhysicsHierarchy/parts", "loading a chain of 10,000 colliders on one body", "{depth-ratio}×", atMost(20), "{ms/10000} ms"},
			{"PhysicsHierarchy/static", "of static ones", "{depth-ratio}×", atMost(20), "{ms/10000} ms"},
		}},
		{name: "versions", rounds: 1, long: true, figures: slices.Concat(
			versionFigures("net", 0.04), versionFigures("ragdolls", 0.15), versionFigures("trees", 0.07), versionFigures("fine_trees", 0.07),
			versionFigures("stones", 0.7), versionFigures("tall_pyramid", 1), versionFigures("pile", 1), versionFigures("spheres", 1),
		)},
		{name: "terrain", rounds: 3, figures: []figure{
			{"Terrain", "loading it", "{s} s", atMost(1), "{s/build} s of that to build the scene"},
			{"Terrain", "memory of each world after the first", "{MB/world} MB", under(1), "{MB/first} MB for the first"},
			{"Terrain", "time to load such a world", "{ms/world} ms", none, ""},
		}},
		{name: "render", rounds: 15, figures: []figure{
			{"Render/pile", "the pile", "{ms/picture} ms", atMost(30), renderDetails},
			{"Render/spheres", "the spheres", "{ms/picture} ms", none, renderDetails},
		}},
		{name: "expressions", rounds: 51, figures: []figure{
			{"Expression/drift", "a vector plus a scaled vector", ratio, atMost(3), expressionDetails},
			{"Expression/bowl", "a clamped quadratic", ratio, atMost(3), expressionDetails},
			{"Expression/chase", "towards another object, with `when`", ratio, atMost(3), expressionDetails},
			{"Expression/wave", "a sine times a cosine", ratio, atMost(3), expressionDetails},
		}},
		{name: "play", rounds: 5, figures: []figure{
			{"PlayInput", "inputs that are in the next tick", "{%-next}%", atLeast(99), "{ms} ms until a page has that tick, at 60 Hz"},
			{"PlayEdit", "from saving an edit until a page has the new run, after a minute of `yard`", "{s} s", under(1), ""},
		}},
		{name: "serve", rounds: 3, figures: []figure{
			{"Serve/1_envs", "steps a second of one world", "{served-steps/s}", none, "{ratio}× those in Go"},
			{"Serve/64_envs", "of 64 worlds on two workers", "{served-steps/s}", none, "{ratio}× those in Go"},
		}},
		{name: "python", rounds: 5, figures: []figure{
			{"Python/5_timesteps", "five timesteps a tick, as in Gymnasium", ratio, atMost(1.25), pythonDetails},
			{"Python/1_timesteps", "one timestep a tick", ratio, atMost(1.25), pythonDetails},
		}},
		{name: "training", rounds: 5, figures: []figure{
			{"Training/1_substeps", "64 A1s against MuJoCo, one step of the solver a timestep", ratio, atLeast(1), trainingDetails},
			{"Training/4_substeps", "with lsd's default of four substeps in each", ratio, none, trainingDetails},
		}},
		{name: "ecs", pkg: "./pkg/ecs", rounds: 101, figures: []figure{
			{"Query/1000", "1,000 entities", "{query/slice}×", atMost(1.2), "{ns/entity} ns an entity"},
			{"Query/100000", "100,000", "{query/slice}×", atMost(1.2), "{ns/entity} ns an entity"},
			{"Query/1000000", "a million", "{query/slice}×", atMost(1.2), "{ns/entity} ns an entity"},
		}},
	}
}

// The details that several figures share.
const (
	tickDetails       = "{ms/lsd-tick} ms a tick against {ms/exact-tick}"
	seekDetails       = "{ms} ms; {cold-ratio}× with opening the file and loading the scene"
	rollbackDetails   = "{ms/rollback} ms against {ms/plain}"
	renderDetails     = "{ms/unculled} ms with no culling, {ms/one-worker} on one worker, {ms/depth+segmentation} for depth and segmentation alone"
	pythonDetails     = "{µs/recorded-tick} µs a tick against {µs/plain-tick}"
	trainingDetails   = "{steps/s} control steps a second against {mujoco-steps/s}"
	copiesDetails     = "{µs/many} µs a tick against {µs/few}; {µs/respawn} with a despawn and a spawn"
	expressionDetails = "{ns/kernel-row} ns a row against {ns/go-row}"
)

func recordFigures(scene, name string) []figure {
	return []figure{
		{"Record/" + scene, name + ": recording adds", "{%-added}%", atMost(5), "to {ms/played-tick} ms a tick"},
		{"Record/" + scene, name + ": replaying against recording", "{replay-ratio}×", atMost(1), ""},
	}
}

func memoryFigures(detail string) []figure {
	return []figure{
		{"Memory/" + detail, "recording `" + detail + "`", "{record-ratio}×", atMost(1.2), "{record-MB} MB"},
		{"Memory/" + detail, "replaying it", "{replay-ratio}×", atMost(1.2), "{replay-MB} MB"},
	}
}

func dayFigure(verb, name string) figure {
	return figure{"Day/" + verb, name, "{time-ratio}×", target{}, "{cpu-s} s of processor time, in {memory-ratio}× the memory ({peak-MB} MB)"}
}

func exportFigures(detail string) []figure {
	return []figure{
		{"Export/" + detail, "rows a second from a trace of `" + detail + "`", "{rows/s}", atLeast(5e6), "{diskless-rows/s} with no disk; {disk-rows/s} for the disk alone, at {bytes/row} bytes a row"},
		{"Export/" + detail, "its memory for five times the rows", "{memory-ratio}×", atMost(1.2), "{peak-MB} MB"},
	}
}

func growthFigure(dimension, name string) figure {
	return figure{
		"Growth/" + dimension, name, "{worst-ratio}×", atMost(20),
		"load {load-ratio}×, play {play-ratio}×, record {record-ratio}×, replay {replay-ratio}×, describe {describe-ratio}×, export {export-ratio}×",
	}
}

func versionFigures(scene string, againstVersion1 float64) []figure {
	benchmark, name := "PhysicsVersions/"+scene, "`"+scene+"`"
	return []figure{
		{benchmark, name + " against version 1", "{ratio}×", atMost(againstVersion1), "{ms/v2} ms a tick against {ms/v1}"},
		{benchmark, name + ": speed of two workers", "{speed-up}×", atLeast(1.6), "{ms/v2-two} ms a tick; version 1 gains {v1-speed-up}×"},
	}
}

func peerFigures(scene string, againstJolt target) []figure {
	against := func(engine, threads, name string, t target) figure {
		peer, own := engine+"-"+threads, "lsd-"+threads
		return figure{
			"Peers/" + scene, scene + " against " + name, "{ratio/" + peer + "}×", t,
			"{ms/" + own + "} ms against {ms/" + peer + "}; heights {height/" + own + "} and {height/" + peer + "} m",
		}
	}
	return []figure{
		against("jolt", "1", "Jolt (SIMD)", againstJolt), against("jolt", "2", "Jolt, both on two threads", againstJolt),
		against("rapier-simd", "1", "Rapier (SIMD)", under(1)), against("rapier-deterministic", "1", "Rapier (deterministic)", under(1)),
	}
}
