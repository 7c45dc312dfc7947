package scene

type origin struct{}
