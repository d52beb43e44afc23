# One campaign, its logins and its backups, all in the volume /data. See docs/hosting.md.
ARG BASE=python:3.13-slim
FROM ${BASE}

COPY pyproject.toml README.md /source/
COPY ledger /source/ledger
COPY cli /source/cli
COPY web /source/web
RUN python3 -m venv /opt/xpledger \
    && /opt/xpledger/bin/pip install --no-cache-dir "/source[postgres]" \
    && rm -r /source \
    && useradd --uid 8765 --user-group --home-dir /data xpledger \
    && install --directory --mode 700 --owner xpledger --group xpledger /data

ENV PATH=/opt/xpledger/bin:$PATH \
    XPLEDGER_CAMPAIGN=/data/campaign.xpl \
    XPLEDGER_USER=referee \
    XDG_DATA_HOME=/data
USER 8765:8765
WORKDIR /data
VOLUME /data
EXPOSE 8765

HEALTHCHECK --start-period=2m CMD ["python3", "-c", \
    "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8765/health')"]
# Options that follow the image's name are added to these.
ENTRYPOINT ["xpledger", "serve", "--host", "0.0.0.0", "--backups", "/data/backups", "--no-browser"]
