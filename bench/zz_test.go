package bench
import ("testing";"fmt";"slices"
"github.com/lsd/lsd/internal/testing/benchscenes"
"github.com/lsd/lsd/internal/testing/testscene"
"github.com/lsd/lsd/pkg/geom"
"github.com/lsd/lsd/pkg/systems")
func zl(t *testing.T,s benchscenes.Scene)*testscene.World{return testscene.Build(t,systems.Builtin(),s.Manifest(2),s.Files...).Load(t,1)}
func zmax(w *testscene.World,f string)(m float64){for _,v:=range testscene.Field[geom.Vec3](w,"physics",f){m=max(m,v.Len())};return}
func TestZFull(t *testing.T){
 w:=zl(t,benchscenes.TallPyramid(100)); st:=slices.Clone(w.Frame().Positions()); w.To(1000); far:=0.0
 for i,p:=range w.Frame().Positions(){far=max(far,p.Sub(st[i]).Len())}
 fmt.Println("pyramid far",far,"speed",zmax(w,"velocity"))
 w=zl(t,benchscenes.Net(100)); for _,k:=range []int64{400,430,460,600}{fmt.Println("net",k,zmax(w.To(k),"velocity"))}
}
func TestZProf(t *testing.T){
 for _,c:=range largeScenes(){ if c.name=="net"||c.name=="tall_pyramid"||c.name=="fine_trees"{continue}
  s:=c.generate(); w:=zl(t,s); n:=0; m:=0.0
  for k:=range s.Ticks{ x:=zmax(w.To(int64(k)),"angular_velocity"); m=max(m,x); if x>48{n++}}
  fmt.Println(c.name,"ticks with a fast spin",n,"of",s.Ticks,m)}
}
