//! What a screen reader is told of a window, by AT-SPI on a session bus of the test's own.

use std::{cell::OnceCell, path::Path, process::Command};

use atspi::{
    CacheItem, CoordType, Interface, Role, State,
    proxy::{
        accessible::AccessibleProxy,
        bus::{BusProxy, StatusProxy},
        cache::CacheProxy,
        component::ComponentProxy,
    },
};
use futures::executor::block_on;
use zbus::{Connection, connection::Builder, proxy::CacheProperties};

use crate::Process;

pub(crate) struct ScreenReader {
    pub(crate) session_address: String,
    session: Connection,
    accessibility: Connection,
    /// Until it is first asked, the window runs as it does for someone without one.
    switched_on: OnceCell<()>,
    /// The accessibility bus and its registry end with this.
    _daemon: Process,
}

/// Something that a window has named.
pub(crate) struct Labelled(CacheItem);

impl Labelled {
    pub(crate) fn label(&self) -> &str {
        &self.0.short_name
    }

    pub(crate) fn is_button(&self) -> bool {
        self.0.ifaces.contains(Interface::Action) && self.0.states.contains(State::Enabled)
    }

    pub(crate) fn is_field(&self) -> bool {
        matches!(self.0.role, Role::Entry | Role::PasswordText)
    }
}

impl ScreenReader {
    pub(crate) fn start(folder: &Path) -> Self {
        let mut command = Command::new("dbus-daemon");
        command
            .args(["--session", "--nofork", "--print-address", "--syslog-only"])
            .arg(format!("--address=unix:path={}/bus", folder.display()))
            .env("XDG_RUNTIME_DIR", folder)
            .env("GSETTINGS_BACKEND", "memory")
            .env_remove("AT_SPI_BUS_ADDRESS")
            .env_remove("DISPLAY");
        let mut daemon = Process::spawn(&mut command);
        let session_address = daemon.wait_for(|_| true).as_str().unwrap().to_owned();
        let connect = async {
            let session = Builder::address(&*session_address)?.build().await?;
            let address = BusProxy::new(&session).await?.get_address().await?;
            zbus::Result::Ok((session, Builder::address(&*address)?.build().await?))
        };
        let (session, accessibility) = block_on(connect).expect("at-spi2-core is installed");
        Self {
            session_address,
            session,
            accessibility,
            switched_on: OnceCell::new(),
            _daemon: daemon,
        }
    }

    /// All that is named now. There is nothing while the window is starting.
    pub(crate) fn read(&self) -> Vec<Labelled> {
        self.switched_on.get_or_init(|| {
            block_on(async { StatusProxy::new(&self.session).await?.set_is_enabled(true).await })
                .unwrap()
        });
        let items = block_on(self.items()).unwrap_or_default();
        items.into_iter().filter(|item| !item.short_name.is_empty()).map(Labelled).collect()
    }

    /// Its left, top, width and height on the screen, unless it has gone.
    pub(crate) fn extents(&self, Labelled(item): &Labelled) -> Option<(i32, i32, i32, i32)> {
        let component = ComponentProxy::builder(&self.accessibility)
            .cache_properties(CacheProperties::No)
            .destination(item.object.name_as_str()?)
            .and_then(|builder| builder.path(item.object.path()));
        block_on(async { component?.build().await?.get_extents(CoordType::Screen).await }).ok()
    }

    async fn items(&self) -> zbus::Result<Vec<CacheItem>> {
        let desktop = AccessibleProxy::builder(&self.accessibility)
            .cache_properties(CacheProperties::No)
            .destination("org.a11y.atspi.Registry")?;
        let mut items = Vec::new();
        for app in desktop.build().await?.get_children().await? {
            let Some(name) = app.name_as_str() else { continue };
            let cache = CacheProxy::builder(&self.accessibility).destination(name)?.build().await?;
            items.extend(cache.get_items().await?);
        }
        Ok(items)
    }
}
