"""Commands that set up a shell and an editor."""

import json

import click


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print the script that completes commands in a shell.

    \b
    bash:  eval "$(untold completion bash)"     in ~/.bashrc
    zsh:   eval "$(untold completion zsh)"      in ~/.zshrc
    fish:  untold completion fish | source      in config.fish
    """
    from click.shell_completion import shell_complete

    root = click.get_current_context().find_root().command
    shell_complete(root, {}, "untold", "_UNTOLD_COMPLETE", f"{shell}_source")


@click.command()
def schema() -> None:
    """Print the world file's JSON Schema, for an editor."""
    from untold.schema.worldfile import json_schema

    click.echo(json.dumps(json_schema(), indent=2, ensure_ascii=False))


COMMANDS = [completion, schema]
