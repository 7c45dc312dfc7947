ticks: 10
members: [{id: scene, objects: [{oid: crate}]}]
