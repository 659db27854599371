//! The operator's commands.

use std::path::Path;

use anyhow::{Context, ensure};
use wuzi_lobby::ServerLink;
use wuzi_protocol::api::{Secret, Username};

use crate::{
    cli::{Cli, Operation},
    key::KeyFile,
    passwords::Passwords,
    store::{Backup, IfMissing, Store},
};

pub async fn run(cli: &Cli, operation: &Operation) -> anyhow::Result<()> {
    let store = async || Store::open(cli.database()?, IfMissing::Refuse).await;
    let find = async |name: &Username| {
        let store = store().await?;
        let account = store.account_named(name).await?;
        let account = account.with_context(|| format!("no account is named {}", name.name()))?;
        anyhow::Ok((store, account.id))
    };
    match operation {
        Operation::ResetPassword { username } => {
            let password = Secret(
                data_encoding::BASE32_NOPAD.encode(&rand::random::<[u8; 10]>()).to_lowercase(),
            );
            let (store, account) = find(username).await?;
            store.set_password(account, &Passwords::new().hash(&password).await?, None).await?;
            println!("{}", password.0);
        }
        Operation::Ban { username } | Operation::Unban { username } => {
            let (store, account) = find(username).await?;
            store.set_banned(account, matches!(operation, Operation::Ban { .. })).await?;
        }
        Operation::Invite { link } => {
            let code = store().await?.create_invitation().await?;
            match link.as_ref().map(ToString::to_string) {
                Some(address) => {
                    println!("{}", ServerLink { address, invitation: Some(code), from: None })
                }
                None => println!("{code}"),
            }
        }
        Operation::Backup { file } => {
            back_up(cli, file)
                .await
                .with_context(|| format!("cannot back up to {}", file.display()))?;
        }
        Operation::Restore { file, replace } => {
            let restored = restore(cli, file, *replace).await;
            restored.with_context(|| format!("cannot restore {}", file.display()))?;
        }
    }
    Ok(())
}

async fn back_up(cli: &Cli, file: &Path) -> anyhow::Result<()> {
    let (database, key_file) = (cli.database()?, KeyFile::in_folder(&cli.data));
    let is_same =
        |own: &Path| own.canonicalize().is_ok_and(|own| file.canonicalize().ok() == Some(own));
    ensure!(
        !is_same(&key_file.0) && !database.file().is_some_and(is_same),
        "that is one of the server's own files"
    );
    database.back_up(&key_file.read()?, file).await
}

async fn restore(cli: &Cli, file: &Path, may_replace: bool) -> anyhow::Result<()> {
    cli.make_data_folder()?;
    let (backup, key_file) = (Backup::open(file, &cli.data).await?, KeyFile::in_folder(&cli.data));
    let has_key = key_file.read().is_ok_and(|key| key.key() == backup.key.key());
    let new_key = (!has_key).then(|| key_file.draft(&backup.key)).transpose()?;
    let database = cli.database()?;
    let restored = database.restore(&backup, may_replace).await;
    backup.close().await;
    restored?;
    new_key.map(|draft| draft.persist(&key_file.0)).transpose()?;
    #[cfg(unix)]
    for file in database.file().into_iter().chain([&*key_file.0]) {
        hand_over(file, &cli.data)?;
    }
    Ok(())
}

/// What root has made in the server's folder must be the server's to use.
#[cfg(unix)]
fn hand_over(file: &Path, folder: &Path) -> std::io::Result<()> {
    use std::os::unix::fs::{MetadataExt, lchown};
    let (owner, folder) = (file.metadata()?.uid(), folder.metadata()?);
    if owner == 0 { lchown(file, Some(folder.uid()), Some(folder.gid())) } else { Ok(()) }
}
