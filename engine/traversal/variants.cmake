# One line per variant: its name, its file, the draw modes that it supports, and a summary. Further
# arguments are compile definitions, such as the kind of frustum.
set(PLANES "PT_FRUSTUM=\"engine/traversal/frusta/planes.h\"")
set(RECTANGLE "PT_FRUSTUM=\"engine/traversal/frusta/rectangle.h\"")
portaltile_variant(combined combined.c "clipped;whole" "if P is a portal and inside: visit; else draw")
portaltile_variant(nested nested.c "clipped;whole" "if P is inside: visit a portal, draw a wall")
portaltile_variant(nested-twin nested.c "clipped;whole" "nested again, to show what code placement does")
portaltile_variant(walls-first nested.c "clipped;whole" "nested, on lists that have the walls first"
                   PT_LISTING=PT_LIST_WALLS_FIRST)
portaltile_variant(partitioned partitioned.c "clipped;whole" "walls and portals in separate lists")
portaltile_variant(planes nested.c whole "nested, on planes that polygons are tested against in space" ${PLANES})
portaltile_variant(planes-combined combined.c whole "combined, on the frustum of planes" ${PLANES})
portaltile_variant(scissor nested.c whole "nested, on a screen rectangle per visit" ${RECTANGLE})
portaltile_variant(scissor-combined combined.c whole "combined, on the frustum of scissor" ${RECTANGLE})
portaltile_variant(merged merged.c whole "breadth first, one growing rectangle per cell")
portaltile_variant(frustum frustum.c whole "no portals: a box hierarchy culled against the tile")
portaltile_variant(pvs pvs/pvs.c whole "precomputed visibility from cell to cell, culled against the tile")
portaltile_variant(occlusion occlusion/occlusion.c whole
                   "no portals or cells: boxes, near to far, tested against depth")
