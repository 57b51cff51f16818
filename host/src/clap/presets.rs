//! Finding the presets that are built into a plugin file, as a host's browser does.

use std::ffi::CStr;

use anyhow::{Context, Result, ensure};
use clack_extensions::preset_discovery::prelude::*;
use clack_host::prelude::{HostError, HostInfo, PluginEntry};

use super::instance::text;

/// An entry of a host's browser.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Preset {
    /// What the user sees.
    pub name: String,
    /// The line beside it.
    pub description: String,
    /// What it is loaded by.
    pub key: String,
    /// The CLAP ids of the plugins that can load it.
    pub plugins: Vec<String>,
}

pub fn discover(entry: &PluginEntry, host: &HostInfo) -> Result<Vec<Preset>> {
    let factory = entry.get_factory::<PresetDiscoveryFactory>();
    let mut found = Found::default();
    for descriptor in factory
        .context("it lists no presets")?
        .provider_descriptors()
    {
        let id = descriptor.id().context("a provider has no id")?;
        let mut provider = Provider::instantiate(Index::default(), entry, id, host)?;
        let is_consistent = provider.descriptor().id() == Some(id)
            && provider.descriptor().name() == descriptor.name();
        ensure!(is_consistent, "{id:?} describes itself in two ways");
        if provider.indexer().has_factory_content {
            provider.get_metadata(Location::Plugin, &mut found);
        }
    }
    ensure!(found.errors.is_empty(), "{:?}", found.errors);
    Ok(found.presets)
}

#[derive(Default)]
struct Index {
    has_factory_content: bool,
}

impl IndexerImpl for Index {
    fn declare_location(&mut self, info: LocationInfo) -> Result<(), HostError> {
        self.has_factory_content |=
            info.location == Location::Plugin && info.flags == Flags::IS_FACTORY_CONTENT;
        Ok(())
    }

    fn declare_filetype(&mut self, _: FileType) -> Result<(), HostError> {
        Ok(())
    }

    fn declare_soundpack(&mut self, _: Soundpack) -> Result<(), HostError> {
        Ok(())
    }
}

#[derive(Default)]
struct Found {
    presets: Vec<Preset>,
    errors: Vec<String>,
}

impl Found {
    fn describe(&mut self, add: impl FnOnce(&mut Preset)) {
        match self.presets.last_mut() {
            Some(preset) => add(preset),
            None => self.errors.push("no preset has begun".to_owned()),
        }
    }
}

impl MetadataReceiverImpl for Found {
    fn on_error(&mut self, _: i32, message: Option<&CStr>) {
        self.errors.push(format!("{message:?}"));
    }

    fn begin_preset(&mut self, name: Option<&CStr>, key: Option<&CStr>) -> Result<(), HostError> {
        let [name, key] = [name, key].map(|given| text(given.unwrap_or_default().to_bytes()));
        self.presets.push(Preset {
            name,
            key,
            ..Preset::default()
        });
        Ok(())
    }

    fn add_plugin_id(&mut self, plugin: UniversalPluginId) {
        if plugin.abi == c"clap" {
            self.describe(|preset| preset.plugins.push(text(plugin.id.to_bytes())));
        }
    }

    fn set_description(&mut self, description: &CStr) {
        self.describe(|preset| preset.description = text(description.to_bytes()));
    }

    fn set_soundpack_id(&mut self, _: &CStr) {}
    fn set_flags(&mut self, _: Flags) {}
    fn add_creator(&mut self, _: &CStr) {}
    fn set_timestamps(&mut self, _: Option<Timestamp>, _: Option<Timestamp>) {}
    fn add_feature(&mut self, _: &CStr) {}
    fn add_extra_info(&mut self, _: &CStr, _: &CStr) {}
}
