//! What a hook does first when the plugin has started it.

use super::deadline::Outlet;
use crate::host::Host;
use crate::install::has_own_hooks;

/// Whether the event needs no more: it is a call to mem's own tool, which is allowed, or the hooks
/// of `mem install` get it too.
pub(super) fn settles(outlet: &Outlet, host: &Host, input: &[u8]) -> bool {
    let Some(client) = host.plugin else { return false };
    if let Some(output) = client.descriptor().plugin.and_then(|it| (it.allow_own_tool)(input)) {
        outlet.offer_text(output, None);
        return true;
    }
    let root = mem_store::main_folder(host.start.as_deref().unwrap_or(&outlet.event.cwd));
    has_own_hooks(client, &host.places, &root, &outlet.event.name)
}
