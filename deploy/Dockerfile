# From the project's root: docker build --file deploy/Dockerfile --tag rollbridge .

# Of the supported Pythons, 3.14 takes the least CPU for a roll. docs/performance.md has the figures.
FROM python:3.14-slim AS build
COPY . /source
RUN python -m venv /opt/rollbridge && /opt/rollbridge/bin/pip install --no-cache-dir /source

FROM python:3.14-slim
RUN useradd --uid 10001 --user-group --home-dir /data --shell /usr/sbin/nologin rollbridge \
    && install --directory --owner rollbridge --group rollbridge --mode 0700 /data
COPY --from=build /opt/rollbridge /opt/rollbridge
ENV PATH=/opt/rollbridge/bin:$PATH ROLLBRIDGE_HOST=0.0.0.0 ROLLBRIDGE_PORT=8765 ROLLBRIDGE_DATA_DIR=/data
# By number, so that Kubernetes can tell that it is not root.
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8765
HEALTHCHECK --interval=10s --timeout=5s --start-period=20s CMD ["python", "-c", \
    "import http.client, os, sys; c = http.client.HTTPConnection('127.0.0.1', int(os.environ['ROLLBRIDGE_PORT']), 4); c.request('GET', '/readyz'); sys.exit(c.getresponse().status != 200)"]
ENTRYPOINT ["rollbridge"]
CMD ["serve"]
