// Reprise, a gameplay runtime. This includes every other header.
#ifndef REPRISE_REPRISE_H
#define REPRISE_REPRISE_H

#include <reprise/actor.h>
#include <reprise/asset.h>
#include <reprise/base.h>
#include <reprise/binding.h>
#include <reprise/bot.h>
#include <reprise/check.h>
#include <reprise/chronicle.h>
#include <reprise/codec.h>
#include <reprise/command.h>
#include <reprise/component.h>
#include <reprise/cue.h>
#include <reprise/detail/arithmetic.h>
#include <reprise/diff.h>
#include <reprise/drive.h>
#include <reprise/engine.h>
#include <reprise/event.h>
#include <reprise/field.h>
#include <reprise/fixed.h>
#include <reprise/frame.h>
#include <reprise/game.h>
#include <reprise/hooks.h>
#include <reprise/inspector.h>
#include <reprise/job.h>
#include <reprise/math.h>
#include <reprise/mesh.h>
#include <reprise/message.h>
#include <reprise/pacer.h>
#include <reprise/prefab.h>
#include <reprise/profile.h>
#include <reprise/query.h>
#include <reprise/random.h>
#include <reprise/reapply.h>
#include <reprise/reload.h>
#include <reprise/replay.h>
#include <reprise/replication.h>
#include <reprise/save.h>
#include <reprise/scene.h>
#include <reprise/schema.h>
#include <reprise/script.h>
#include <reprise/service.h>
#include <reprise/session.h>
#include <reprise/snapshot.h>
#include <reprise/spatial.h>
#include <reprise/spec.h>
#include <reprise/swarm.h>
#include <reprise/tick.h>
#include <reprise/transform.h>
#include <reprise/transport.h>
#include <reprise/world.h>

#ifndef __cplusplus
#include <reprise/declare.h>
#endif

#endif
