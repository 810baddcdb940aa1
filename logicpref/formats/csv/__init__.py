"""CSV files as people save them: catalogues, surveys and logs of choices."""
