from yeoron.cli import options


def command(
    files: options.Files,
    output: options.Output,
    text_column: options.TextColumn = None,
    date_column: options.DateColumn = None,
    date_format: options.DateFormat = None,
    tz: options.Tz = None,
    since: options.Since = None,
    until: options.Until = None,
    match: options.Match = None,
    exclude: options.Exclude = None,
) -> None:
    """Read exports into one table of posts, and list the rows left out in skipped.csv."""
    from yeoron.corpus.saving import save_posts

    save_posts(
        files,
        output,
        text_column=text_column,
        date_column=date_column,
        date_format=date_format,
        tz=tz,
        since=since,
        until=until,
        match=match,
        exclude=exclude,
    )
